#pragma once

#include "lowering/common/verify.h"

namespace ral {

/// Has the launcher try, under `artifact`, files that exist in and beside each place the policy
/// mentions. Requests that this user could not make unconfined either are left out, and so are
/// those that only changing a file could answer.
std::vector<Observation> probeKernel(const BoundPolicy& bound,
                                     std::vector<std::string> launchArguments);

} // namespace ral
