#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral::macos {

/// Seatbelt judges the two ends of a rename apart, so it cannot keep a folder from crossing the
/// edge of a pattern's `under`. Each pattern is therefore held more strictly, in one of two ways.
struct HeldPattern {
  const Rule* rule;
  /// `under` is part of a larger writable tree: no folder in it can be made, moved or removed.
  bool fixesFolders = false;
  /// Otherwise the pattern also holds in these, the other writable trees.
  std::vector<Path> alsoUnder;
};

/// They point into `bound`.
std::vector<HeldPattern> heldPatternsOf(const BoundPolicy& bound, Fold fold);

} // namespace ral::macos
