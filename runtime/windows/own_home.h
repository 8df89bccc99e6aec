#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral::windows {

/// Finds or makes the own home and grants it. Returns the variables that point at it.
std::vector<std::string> adoptOwnHome(BoundPolicy& bound, const std::optional<Path>& named);

} // namespace ral::windows
