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

/// The floor gets no stamp, since Windows shows it to every container. Throws an `Error` if a
/// folder above an exclusion cannot be listed.
Carving carve(const BoundPolicy& bound, Fold fold);

} // namespace ral::windows
