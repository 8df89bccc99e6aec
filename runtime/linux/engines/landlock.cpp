#include "runtime/linux/engines/engine.h"
#include "runtime/linux/inside/init.h"
#include "runtime/linux/system/calls.h"

#include <sys/prctl.h>
#include <unistd.h>

namespace ral {

Running startLandlock(const Sandbox& sandbox) {
  auto [outer, inner] = Channel::pair();
  const pid_t child = check(forkWith(0), "start a process");
  if (child > 0)
    return {child, std::move(outer)};

  // With no pid namespace, this process must outlive the launcher's group to end what is left.
  if (setpgid(0, 0) != 0 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
    inner.send(Message{Message::Kind::Failed, static_cast<int>(Failure::Setup),
                       "cannot take charge of the command's processes"});
    _exit(0);
  }
  runInit(sandbox, inner);
}

} // namespace ral
