#pragma once

#include "ir/policy/fields/limits.h"
#include "runtime/linux/messages/limit_orders.h"

#include <sys/types.h>

namespace ral {

/// Puts the calling process, and all that it starts, under the limits of memory and processes.
void submitToLimits(const LimitOrders& orders);

/// The first process's part. It keeps the time because a command can stop the launcher, by stopping
/// itself, and leave others running.
class LimitWatch {
public:
  /// The time runs from now.
  LimitWatch(const LimitOrders& orders, pid_t command);

  /// How long `poll` may wait before `look` is due.
  int patience() const;
  /// Comes before reaping, so that a command that has just failed to fork is still counted.
  void look();
  /// The time is out, and all have been told to end.
  bool expired() const { return expired_; }
  /// They have ended, or had their chance.
  bool graceIsOver() const;
  /// The limit to name, for a command that has ended with the wait status `status`.
  std::optional<Resource> reached(int status) const;

private:
  std::uint64_t tasks_;
  pid_t command_;
  std::uint64_t deadline_; ///< Of the time, and then of the grace; 0 for none.
  std::uint64_t nextCount_ = 0;
  bool expired_ = false;
  bool crowded_ = false;
};

} // namespace ral
