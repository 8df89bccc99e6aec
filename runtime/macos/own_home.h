#pragma once

#include "lowering/binding/bound_policy.h"
#include "runtime/posix/descriptor.h"

namespace ral::macos {

struct OwnHome {
  std::vector<std::string> variables;
  Descriptor lock; ///< Says that the home is in use.

  /// Lets the command inherit the lock, since no launcher may stay behind.
  void handOver() const;
};

/// Finds or makes the own home, if the policy has one, and grants it.
OwnHome adoptOwnHome(BoundPolicy& bound, const std::optional<Path>& named);

} // namespace ral::macos
