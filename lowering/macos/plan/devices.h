#pragma once

#include "ir/base/path.h"

#include <vector>

namespace ral::macos {

/// The floor has it, but it also holds the user's other terminals.
Path deviceFolder();

/// Appends the devices that every command gets, and the `terminals` behind its standard streams.
void allowDevices(std::string& profile, const std::vector<Path>& terminals);

} // namespace ral::macos
