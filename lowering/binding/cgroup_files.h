#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// Where Linux shows its cgroups.
inline Path cgroupRoot() {
  return Path() / "sys/fs/cgroup";
}

/// Takes the cgroups out of the write region of a stack whose limits one of them may hold. Their
/// files belong to the command's own user, who could raise a limit there, or leave it.
void protectCgroups(Projection& projection);

} // namespace ral
