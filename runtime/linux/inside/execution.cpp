#include "runtime/linux/inside/execution.h"

#include "ir/base/text.h"
#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <cstring>
#include <unistd.h>

namespace ral {

Execution::Execution(const Command& command, const Job& job)
    : command_(command), tmpdir_("TMPDIR=" + job.temporaryFolder),
      arguments_(pointersTo(command.arguments)), shellArguments_(arguments_),
      environment_(pointersTo(command.environment)) {
  const auto setsTmpdir = [](const std::string& entry) { return entry.starts_with("TMPDIR="); };
  if (!job.temporaryFolder.empty() && std::ranges::none_of(command.environment, setsTmpdir))
    environment_.insert(environment_.end() - 1, tmpdir_.data());
  if (!job.settings.empty()) {
    entries_.assign(environment_.begin(), environment_.end() - 1);
    applySettings(entries_, job.settings, Target::Linux);
    environment_ = pointersTo(entries_);
  }
  shellArguments_.front() = const_cast<char*>(command.real.c_str());
  shellArguments_.insert(shellArguments_.begin(), const_cast<char*>("/bin/sh"));
}

void Execution::attempt() {
  entered_ = chdir(command_.directory.c_str()) == 0;
  if (entered_) {
    execve(command_.spelling.c_str(), arguments_.data(), environment_.data());
    if (errno == ENOENT) // The name may lead through a folder that the sandbox does not show.
      execve(command_.real.c_str(), arguments_.data(), environment_.data());
  }
  error_ = errno;
  if (error_ == ENOEXEC) // A script with no `#!` line, which `execvp` and the shells run too.
    execve(shellArguments_.front(), shellArguments_.data(), environment_.data());
}

Error Execution::failure() const {
  const std::string cause = std::strerror(error_);
  if (!entered_)
    return Error("cannot start in " + printable(command_.directory.text()) + ": " + cause);
  const bool needsMore = error_ == ENOENT || error_ == EACCES;
  return Error(
      "cannot run " + printable(command_.real.text()) + ": " + cause +
          (needsMore ? "\n  the sandbox may lack the loader or interpreter that it names" : ""),
      Failure::Refused);
}

} // namespace ral
