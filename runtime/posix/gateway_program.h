#pragma once

#include "ir/base/path.h"

#include <vector>

namespace ral {

/// Throws an `Error` if it is not installed there.
Path gatewayBeside(const Path& launcher);

/// It is linked dynamically, so the loader's variables could make it run the command's files.
std::vector<std::string> gatewayEnvironment();

} // namespace ral
