#include "runtime/linux/outside/terminal.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

bool isPipe(int stream) {
  struct stat status{};
  return fstat(stream, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

} // namespace

Terminal::Terminal() : terminal_(open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  wasOurs_ = isOurs();
  wanted_ = terminal_ && getpgrp() == getpid() && !isPipe(STDOUT_FILENO) && !isPipe(STDERR_FILENO);
}

bool Terminal::isOurs() const {
  // A group outside this pid namespace is 0 to both calls.
  return terminal_ && tcgetpgrp(fd()) == getpgrp();
}

void Terminal::reclaim() {
  if (std::exchange(lent_, false))
    tcsetpgrp(fd(), getpgrp());
}

void Terminal::reclaimFromDead() {
  const pid_t holder = lent_ || wasOurs_ ? tcgetpgrp(fd()) : 0;
  if (holder > 0 && kill(-holder, 0) != 0 && errno == ESRCH)
    tcsetpgrp(fd(), getpgrp());
}

} // namespace ral
