#pragma once

#include "lowering/windows/plan/container.h"
#include "lowering/windows/plan/machine.h"

namespace ral::windows {

/// Carving adds no ACE to an exclusion, but one may be there already: Windows' own, or a stamp that
/// came with a moved or hard-linked file. Throws an `Error` if `identity` has a forbidden right at
/// or beneath a checked place, or if that cannot be ruled out.
void checkExclusions(const std::vector<Check>& checks, const Identity& identity,
                     const FileSystem& files, Machine& machine);

} // namespace ral::windows
