#pragma once

#include "ir/host/described_host.h"

namespace ral {

/// Describes what the anchors, the selectors, the floor and the loaders consult on `host`, and
/// nothing else: no other variable is read, so no token ends up in a checked-in file.
HostDescription capture(const Host& host);

} // namespace ral
