#pragma once

#include "lowering/linux/plan/layout.h"

namespace ral {

/// The other names under which this machine's mounts show what `bound` excludes.
std::vector<std::pair<RuleIndex, Path>> aliasesOf(const BoundPolicy& bound);

/// Binds that show the command its own cgroup, where runtimes look for their limits.
std::vector<Mount> ownCgroups();

} // namespace ral
