#include "runtime/linux/inside/descendants.h"

#include "runtime/linux/system/calls.h"
#include "runtime/posix/live_file_system.h"

#include <csignal>
#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

/// Not every kernel has `/proc/PID/task/TID/children`.
pid_t parentOf(const std::string& process) {
  const std::string status = readFileAt(AT_FDCWD, "/proc/" + process + "/stat");
  const std::size_t name = status.rfind(") ");
  return name == std::string::npos ? 0 : std::atoi(status.c_str() + name + sizeof ") S");
}

} // namespace

void endDescendants() {
  // Each death hands its orphans to this process, for the next round.
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped > 0)
      continue;
    const auto processes = LiveFileSystem().list(Path() / "proc");
    if (!processes)
      return;
    for (const FolderEntry& entry : *processes)
      if (const pid_t pid = std::atoi(entry.name.c_str());
          pid > 0 && parentOf(entry.name) == getpid())
        kill(pid, SIGKILL);
    usleep(200);
  }
}

} // namespace ral
