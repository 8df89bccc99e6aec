#pragma once

#include "ir/profile.h"

namespace ral {

/// Why an entry cannot be frozen, before it is tied to a span.
struct Objection {
  Code code;
  std::string message;
  std::string help;
  std::string place; ///< The place to write instead, if that is the fix.
};

/// As a profile says it: "`cwd build".
std::string spell(const Place& place);
std::string spell(const ExecTarget& target);

/// The `match` that the author of a place with a `*` in it most likely meant.
Place matchLike(const Place& starred);

/// What is wrong with a place's path on `target`, whatever the host.
std::optional<Objection> checkPlace(const Place& place, Target target);

/// A checked place's path, given its anchor's. Nothing for a path of another platform.
std::optional<Path> positionOf(const Place& place, const Path& anchor, Target target);

/// Whether `position` can be found again from any other `anchor`. It cannot where `..` climbs out
/// of the anchor and back in, or reaches the root.
bool movesWithAnchor(const Place& place, const Path& anchor, const Path& position);

} // namespace ral
