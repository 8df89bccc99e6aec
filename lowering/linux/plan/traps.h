#pragma once

#include "lowering/linux/plan/seccomp.h"
#include "lowering/linux/plan/supervision.h"

namespace ral {

/// What the launcher's own code passes to `landlock_create_ruleset` in an argument that the kernel
/// ignores. The rulesets that it makes inside are ones that the supervisor keeps to as well.
inline constexpr std::uint32_t ownRuleset = 0x72616C63;

/// The calls that the supervisor must see, and those that would get round it. Empty where there
/// need be no supervisor, which costs nothing. `reports` adds those that it only observes.
std::vector<seccomp::Filter> trapsOf(const Supervision& supervision, bool reports, Arch arch);

} // namespace ral
