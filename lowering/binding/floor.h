#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Appends the `Floor` rules of `resolver`'s machine, and the links that lead to them, to `policy`
/// and to its `judge`. A relocatable policy's floor follows no package manager's variable.
void addFloor(Policy& policy, Judge& judge, Resolver& resolver);

/// Appends a grant for each `Floor` rule.
void grantFloor(Projection& projection);

} // namespace ral
