#pragma once

#include "lowering/common/lowering.h"

namespace ral {

/// Replays the mounts of either engine's `plan` in order, and applies its other lines and the
/// `seccomp` text to the result. Throws an `Error` for a line that it does not know.
std::unique_ptr<Enforcement> readLinuxRules(std::string_view plan, std::string_view seccomp,
                                            const Host& host);

} // namespace ral
