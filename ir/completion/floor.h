#pragma once

#include "ir/completion/stages.h"

namespace ral {

/// Adds the `Floor` rules of `resolver`'s machine, and the links that lead to them. A relocatable
/// policy's floor follows no package manager's variable.
FlooredStack addFloor(JudgedPolicy stack, Resolver& resolver);

/// `meet` is the grants of the layers' meet; each `Floor` rule adds one. `privateScratch` is the
/// most that the private `/tmp` may keep.
GrantedStack grant(FlooredStack stack, std::vector<Grant> meet, std::uint8_t privateScratch);

} // namespace ral
