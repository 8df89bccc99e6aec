#pragma once

#include <sched.h>

namespace ral {

/// The processors that the caller let the launcher use. The scheduler tends to queue a new process
/// behind its parent, which would run the three parts of a set-up one after another.
class Processors {
public:
  /// Moves nothing.
  Processors() = default;
  static Processors ofLauncher();

  /// Keeps `process` off the launcher's processor, while the launcher is busy.
  void sendAway(pid_t process) const;
  /// Brings `process` onto it, once the launcher is only waiting.
  void summon(pid_t process) const;
  /// Gives `process`, or this one for 0, all of them back.
  void release(pid_t process) const;

private:
  cpu_set_t allowed_{};
  int home_ = -1; ///< The launcher's; -1 if there is no other.
};

} // namespace ral
