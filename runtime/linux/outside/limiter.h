#pragma once

#include "ir/policy/policy.h"
#include "lowering/linux/plan/layout.h"
#include "runtime/linux/messages/limit_orders.h"
#include "runtime/linux/outside/cgroup.h"

namespace ral {

/// Finds this machine's way to hold each limit, and names those that the command reaches.
class Limiter {
public:
  /// Throws an `Error` for a limit that nothing here can hold. A `warm` sandbox has a spawner.
  LimitOrders arrange(const Policy& policy, Engine engine, bool warm);
  /// The command's view of its own cgroup, from which runtimes size their heaps.
  std::vector<Mount> cgroupMounts() const;
  /// The launch's wait status, once the sandbox is empty. `seen` is the first process's word.
  int conclude(const Policy& policy, int status, std::optional<Resource> seen);

private:
  Cgroup cgroup_;
};

} // namespace ral
