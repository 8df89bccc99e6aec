#pragma once

#include "tools/ralc/console.h"

namespace ral {

/// Another tool's settings as a base. Each difference is a comment in it, and a warning.
std::string importSettings(const std::string& path, Console& console);

} // namespace ral
