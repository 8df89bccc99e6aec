#pragma once

#include "runtime/linux/system/channel.h"

namespace ral {

/// Leaves the caller's session and keeps one named sandbox, which the first request describes, at
/// the address that `socket` holds. `starter` is closed once it listens, or told why it cannot.
void keepSandbox(Descriptor socket, Channel starter);

} // namespace ral
