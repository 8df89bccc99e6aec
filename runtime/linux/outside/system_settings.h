#pragma once

#include "lowering/linux/plan/layout.h"

namespace ral {

/// Makes root a stranger to /etc, in this process and all that it starts, so that the kernel gives
/// it only what any user may read. Where that cannot be done, binding searches /etc instead.
void disownSystemSettings(const Projection& projection);

} // namespace ral
