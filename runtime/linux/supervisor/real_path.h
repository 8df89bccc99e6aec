#pragma once

#include "runtime/linux/supervisor/caller.h"

namespace ral {

/// Where a held file is in the sandbox's tree, however deep. Nothing for one that is in no tree,
/// such as a pipe, or that the host has moved out of the sandbox's sight.
std::optional<Path> realPathOf(const Descriptor& file, const ProcFiles& proc);

/// The same for a folder, and cheaper.
std::optional<Path> realPathOfFolder(const Descriptor& folder, const ProcFiles& proc);

/// The name that a file had, given the path that the kernel reports once it is removed.
std::optional<Path> beforeRemoval(const Path& path);

} // namespace ral
