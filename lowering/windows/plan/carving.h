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

/// Where a `deny` or a `deny-write` is.
struct Exclusion {
  Path path; ///< Of the name itself. What a link there leads to has a rule of its own.
  bool hides = false;
  Origin origin;
};

/// An AppContainer ignores deny ACEs, so an exclusion is held by granting all that lies around it.
/// Nothing can be made in a folder that is so carved. The files that ralc itself protects lie at
/// the top of most projects, so those are sealed instead: cut off from the stamps above them.
struct Carving {
  std::vector<Stamp> stamps;            ///< Sorted.
  std::vector<Path> seals;              ///< Sorted.
  std::vector<PartialAllowance> carved; ///< With an exclusion beneath them.
  std::vector<PartialAllowance> absent; ///< With nothing to put an ACE on.
  std::vector<Exclusion> held;
  std::vector<Exclusion> unheld; ///< Protected names with nothing to seal, which can be made.
};

/// The floor gets no stamp, since Windows shows it to every container. Throws an `Error` if a
/// folder above an exclusion cannot be listed.
Carving carve(const BoundPolicy& bound, Fold fold);

/// What must keep its name while the command runs, lest something unsealed take its place: each
/// seal, and the writable folders above it. Sorted.
std::vector<Path> pinsOf(const Carving& carving);

/// The `Examine` stamps of the folders above `stamps` that none of them shows. Sorted.
std::vector<Stamp> waysTo(const std::vector<Stamp>& stamps);

} // namespace ral::windows
