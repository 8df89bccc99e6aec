#pragma once

#include "lowering/linux/plan/layout.h"
#include "runtime/posix/descriptor.h"

namespace ral {

/// Mounts `root` over this process's root and enters it, while absolute paths still mean the
/// host's. Lays the folders, the links and the floor of `layout` there, and returns its other
/// steps.
///
/// Most mounts are the floor's, and nothing in a sandbox can tamper with the way to those. So they
/// are made by name, at half the cost, and restricted all at once.
std::vector<const Mount*> laySkeleton(const Descriptor& root, const Layout& layout);

} // namespace ral
