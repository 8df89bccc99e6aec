#pragma once

// What a launch does about /etc, besides mounting it.

#include "lowering/linux/plan/layout.h"

namespace ral {

/// Makes root a stranger to /etc, in this process and all that it starts, so that the kernel gives
/// it only what any user may read. Where that cannot be done, binding searches /etc instead.
void disownSystemSettings(const Projection& projection);

/// /etc/passwd and /etc/group with this user added, if only a directory service knows it. Such a
/// service is out of the command's reach.
std::vector<Mount> ownAccount(const BoundPolicy& bound);

} // namespace ral
