#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral::windows {

/// Finds or makes the own home, grants it, and points this process's environment at it.
void adoptOwnHome(BoundPolicy& bound, const std::optional<Path>& named);

} // namespace ral::windows
