#pragma once

#include "lowering/linux/plan/layout.h"

namespace ral {

/// The mounts that nearly every layout of `projection` starts from, in order: the floor and the
/// standard devices, on a root of the sandbox's own. It is a guess, made without binding the
/// policy, and nothing may rest on it until the layout has borne it out.
std::vector<Mount> likelyFloor(const Projection& projection);

} // namespace ral
