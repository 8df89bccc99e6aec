#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral::macos {

/// A writable name on the way to an exclusion. Seatbelt matches paths, so moving that name would
/// carry the excluded files out from under their rule.
struct Pin {
  Path path;
  /// Then it may not be made either: a folder moved there could bring the excluded name along.
  bool absent = false;
  Origin origin; ///< Of the first exclusion that needs it.
};

/// Sorted by path.
std::vector<Pin> pinsOf(const BoundPolicy& bound, Fold fold);

} // namespace ral::macos
