#pragma once

#include "lowering/linux/plan/layout.h"

// What a command is given besides the files of its policy.

namespace ral {

/// An earlier command may have made it there, where only the kernel can see and judge it.
bool isInPrivateScratch(const Resolution& subject, const BoundPolicy& bound);

} // namespace ral
