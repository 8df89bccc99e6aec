#pragma once

#include "lowering/linux/plan/layout.h"

namespace ral {

/// /etc/passwd and /etc/group with this user added, if only a directory service knows it. Such a
/// service is out of the command's reach. Its answer is kept for later launches if `leavesTraces`.
std::vector<Mount> ownAccount(const BoundPolicy& bound, bool leavesTraces);

} // namespace ral
