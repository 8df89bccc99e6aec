#pragma once

#include "lowering/binding/bound_policy.h"
#include "lowering/windows/plan/stamp.h"

namespace ral::windows {

/// An allowance that is not granted whole.
struct PartialAllowance {
  Path path;
  StampKind kind;
  Origin origin;
};

/// An AppContainer ignores deny ACEs, so an exclusion is held by granting all that lies around it.
struct Carving {
  std::vector<Stamp> stamps;            ///< Sorted.
  std::vector<PartialAllowance> carved; ///< With an exclusion beneath them.
  std::vector<PartialAllowance> absent; ///< With nothing to put an ACE on.
};

/// The exclusions by place that are carved out. Nothing can be made in a folder that is carved, so
/// the project guard's count only in one that another exclusion has carved already.
std::vector<const Rule*> carvedExclusions(const Policy& policy, Fold fold);

/// The floor gets no stamp, since Windows shows it to every container. Throws an `Error` if a
/// folder above an exclusion cannot be listed.
Carving carve(const BoundPolicy& bound, Fold fold);

} // namespace ral::windows
