#pragma once

#include "lowering/linux/plan/layout.h"

namespace ral {

/// /etc/passwd and /etc/group with this user added, if only a directory service knows it. Such a
/// service is out of the command's reach.
std::vector<Mount> ownAccount(const BoundPolicy& bound);

} // namespace ral
