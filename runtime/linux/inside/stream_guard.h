#pragma once

#include "lowering/linux/plan/layout.h"
#include "runtime/posix/descriptor.h"

#include <span>

namespace ral {

/// Where the guard lets files be opened for writing. Empty where it could do nothing.
std::vector<Path> writableTrees(const Layout& layout);

/// `/proc/self/fd` opens a descriptor's file anew through the host's mounts, in any mode. This is a
/// Landlock ruleset under which each of `streams` opens only as it is open already. It is empty
/// where there is nothing to guard, as with pipes and terminals.
Descriptor streamGuard(std::span<const int> streams, const std::vector<Path>& writable);

} // namespace ral
