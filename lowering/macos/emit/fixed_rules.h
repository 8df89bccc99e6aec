#pragma once

#include "lowering/macos/plan/profile.h"

namespace ral::macos {

/// The rules that name none of the policy's paths.
Plan fixedRules(const Policy& policy);

} // namespace ral::macos
