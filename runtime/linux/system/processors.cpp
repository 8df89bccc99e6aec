#include "runtime/linux/system/processors.h"

#include "runtime/posix/descriptor.h"

#include <cerrno>

namespace ral {

Processors Processors::ofLauncher() {
  Processors own;
  if (sched_getaffinity(0, sizeof own.allowed_, &own.allowed_) == 0 && CPU_COUNT(&own.allowed_) > 1)
    own.home_ = sched_getcpu();
  return own;
}

void Processors::sendAway(pid_t process) const {
  if (home_ < 0)
    return;
  cpu_set_t others = allowed_;
  CPU_CLR(home_, &others);
  sched_setaffinity(process, sizeof others, &others);
}

void Processors::summon(pid_t process) const {
  if (home_ < 0)
    return;
  cpu_set_t home{};
  CPU_SET(home_, &home);
  sched_setaffinity(process, sizeof home, &home);
}

void Processors::release(pid_t process) const {
  // Where the call is forbidden, nothing was moved.
  if (home_ >= 0 && sched_setaffinity(process, sizeof allowed_, &allowed_) != 0 && errno != EPERM &&
      errno != ENOSYS)
    failSystem("give the command its processors");
}

} // namespace ral
