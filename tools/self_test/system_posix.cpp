#include "runtime/posix/descriptor.h"
#include "runtime/posix/own_program.h"
#include "tools/self_test/system.h"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

extern char** environ; // NOLINT(readability-redundant-declaration): macOS does not declare it

namespace ral::self_test {
namespace {

std::vector<char*> pointersTo(const Words& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words)
    pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

bool enter(const Setting& setting) {
  const int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
  const int output = open(setting.output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  return dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
         dup2(output, STDERR_FILENO) >= 0 && chdir(setting.directory.c_str()) == 0;
}

} // namespace

fs::path ownFile() {
  return ownProgram().text();
}

std::string describeMachine() {
  utsname names{};
  uname(&names);
  return std::string(names.sysname) + ' ' + names.release + ' ' + names.machine +
         (geteuid() == 0 ? ", as root" : "");
}

std::optional<std::string> variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

int execute(const Words& command, const Setting* setting) {
  const std::vector<char*> arguments = pointersTo(command);
  const std::vector<char*> environment = pointersTo(setting ? setting->environment : command);
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = check(fork(), "start a process");
  if (child == 0) {
    if (!setting || enter(*setting))
      execve(arguments.front(), arguments.data(), setting ? environment.data() : environ);
    writeAll(STDERR_FILENO, "cannot run " + command.front() + ": " + std::strerror(errno) + '\n');
    _exit(127);
  }
  const auto deadline = std::chrono::steady_clock::now() + patience;
  int status = 0;
  while (check(waitpid(child, &status, WNOHANG), "wait for a process") == 0) {
    if (std::chrono::steady_clock::now() > deadline)
      kill(child, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace ral::self_test

int main(int count, char** arguments) {
  return ral::self_test::run({arguments + (count > 0 ? 1 : 0), arguments + count});
}
