#pragma once

// What a launcher puts into an own home. The command controls every name there, so nothing here
// follows a link, and whatever is in the way is moved aside, never removed.

#include "lowering/binding/own_home.h"
#include "runtime/posix/state_folder.h"

namespace ral {

/// Finds or makes the own home of `policy`, or the one that `--state` named. Nothing for a fresh
/// home, and where the folder cannot be made.
std::optional<StateFolder> openOwnHome(const Policy& policy, Resolver& resolver,
                                       const std::optional<Path>& named);

/// Makes each of `points` in `state`, the open folder of an own home. Parents come first.
void furnish(int state, const std::vector<OwnPoint>& points);
/// Removes one that an earlier launch needed, unless the command has made something of it.
void clearAway(int state, const OwnPoint& point);

} // namespace ral
