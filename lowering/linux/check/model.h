#pragma once

#include "lowering/common/lowering.h"

namespace ral {

/// Replays the mounts of the `bwrap` text in order, and applies the `landlock` and `seccomp` texts
/// to the result. Throws an `Error` for a line that it does not know.
std::unique_ptr<Enforcement> readLinuxRules(std::string_view bwrap, std::string_view landlock,
                                            std::string_view seccomp, const Host& host);

} // namespace ral
