#pragma once

#include <cstdint>

namespace ral {

/// What the sandbox's own processes do to hold the policy's limits.
struct LimitOrders {
  std::uint64_t milliseconds = 0; ///< 0 for no limit.
  std::uint64_t tasks = 0;        ///< The command's `RLIMIT_NPROC`; 0 to leave it.
  std::int32_t cgroup = -1;       ///< An inherited `cgroup.procs`, for the command to join.
};

template <class Wire>
void transfer(Wire& wire, LimitOrders& orders) {
  wire(orders.milliseconds, orders.tasks, orders.cgroup);
}

} // namespace ral
