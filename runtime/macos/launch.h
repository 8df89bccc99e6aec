#pragma once

#include "lowering/binding/launch_options.h"

namespace ral::macos {

/// Judges the command, enters the profile and becomes the command; in a child, where the policy
/// `needsAttendant`. Throws an `Error` otherwise.
[[noreturn]] void launch(const LaunchOptions& options);

} // namespace ral::macos
