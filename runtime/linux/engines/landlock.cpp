#include "runtime/linux/engines/engine.h"
#include "runtime/linux/inside/init.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/numbers.h"
#include "runtime/posix/live_file_system.h"

#include <csignal>
#include <cstdlib>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

/// Not every kernel has `/proc/PID/task/TID/children`.
pid_t parentOf(const std::string& process) {
  const std::string status = readFileAt(AT_FDCWD, "/proc/" + process + "/stat");
  const std::size_t name = status.rfind(") ");
  return name == std::string::npos ? 0 : leadingNumber(status.c_str() + name + sizeof ") S");
}

void endDescendants() {
  // Each death hands its orphans to this process, for the next round.
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped > 0)
      continue;
    const auto processes = LiveFileSystem().list(Path() / "proc");
    if (!processes)
      return;
    for (const FolderEntry& entry : *processes)
      if (const pid_t pid = leadingNumber(entry.name); pid > 0 && parentOf(entry.name) == getpid())
        kill(pid, SIGKILL);
    usleep(200);
  }
}

/// Does what a pid namespace would: takes in the orphans, and ends them all with the first process.
void guard(const EarlySetup& early, Channel launcher) {
  try {
    check(prctl(PR_SET_CHILD_SUBREAPER, 1), "take charge of the command's processes");
    check(prctl(PR_SET_DUMPABLE, 0), "shield the sandbox's guardian");
    const pid_t launchersGroup = getpgrp();
    // So that it outlives a signal that kills the launcher's whole group.
    check(setpgid(0, 0), "leave the launcher's process group");
    const pid_t init = check(forkWith(0), "start a process");
    if (init == 0) {
      setpgid(0, launchersGroup);
      prctl(PR_SET_DUMPABLE, 1); // For the process that it forks, which it must be able to observe.
      runInit(early, launcher);
    }
    launcher.close();
    close_range(0, ~0U, 0);
    for (pid_t ended = 0; ended >= 0 && ended != init;)
      ended = wait(nullptr);
    endDescendants();
  } catch (const Error& error) {
    launcher.send(Message::failure(error));
  }
}

} // namespace

Running startLandlock(const EarlySetup& early, const std::function<void()>& tidyUp) {
  auto [outer, inner] = Channel::pair();
  const pid_t child = check(forkWith(0), "start a process");
  if (child > 0)
    return {child, std::move(outer), false};
  guard(early, std::move(inner));
  tidyUp();
  _exit(0);
}

} // namespace ral
