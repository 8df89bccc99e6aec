#pragma once

#include "runtime/library/opened_policy.h"
#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"

#include <unistd.h>

namespace ral {

/// A `ralrun --serve` that holds a sandbox. A program of its own makes the namespaces, so the
/// calling process is neither copied nor changed, and an AppArmor profile for `ralrun` applies.
class LauncherProcess {
public:
  /// Returns once the sandbox takes requests. `extraArguments` follow the artifact.
  LauncherProcess(const OpenedPolicy& policy, const std::vector<std::string>& extraArguments);
  LauncherProcess(const LauncherProcess&) = delete;
  LauncherProcess& operator=(const LauncherProcess&) = delete;
  ~LauncherProcess() { end(); }

  const Channel& spawns() const { return spawns_; }
  /// Returns once the sandbox has caught up with the host. One thread at a time may call it.
  CaughtUp recheck();

  /// Ends the sandbox if need be, and throws an `Error` with whatever the launcher had to say.
  [[noreturn]] void fail();

private:
  void end();

  Descriptor complaints_;
  Channel spawns_;
  Channel rechecks_;
  pid_t process_ = -1;
  pid_t owner_ = getpid(); ///< A forked copy of this object must not end the sandbox.
};

} // namespace ral
