#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral {

/// Leaves word of each place that the command may write, so that no later launch trusts a link or
/// a setting there. Does nothing where this user can have no state folder, and throws an `Error` if
/// it fails for any other reason.
void markWrittenPlaces(const BoundPolicy& bound);

} // namespace ral
