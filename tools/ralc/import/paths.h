#pragma once

#include "ir/base/resolver.h"
#include "ir/profile.h"

namespace ral {

/// The machine and the project that settings are imported for.
struct Surroundings {
  Anchors anchors; ///< Real paths.
  Resolver& resolver;

  Path positionOf(const Place& place) const { return anchors[place.anchor] / place.path; }
  Path realPathOf(const Place& place) const { return resolver.resolve(positionOf(place)).real; }
};

/// `relative` beneath `folder`, without `.` and empty components.
Place beneath(const Place& folder, std::string_view relative);

/// `/x`, `~/x`, or a path from `folder`.
Place placeFrom(const Place& folder, std::string_view text);

bool hasWildcards(std::string_view text);

/// A folder without the `/**` that stands for all it holds.
Place withoutSubtreeSuffix(Place place);

/// A `*` for each other kind of wildcard, so that it fits at least the same names.
std::string starred(std::string_view wildcard);

/// Patterns that together fit all that `pattern` does, whether its tool reads `{a,b}` as a choice
/// or as written. Only the first choice is taken apart.
std::vector<Place> choicesOf(const Place& pattern);

struct Cover {
  Place place;
  bool exact = true;
};
/// A place or a `match` that takes in every path which fits `pattern`.
Cover coverOf(const Place& pattern);

} // namespace ral
