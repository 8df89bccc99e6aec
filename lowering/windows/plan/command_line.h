#pragma once

#include "lowering/binding/command.h"

namespace ral::windows {

/// One string that the C runtime splits back into `command`, with the program's own spelling first.
/// Throws an `Error` for a batch file, whose arguments cmd.exe would read as commands.
std::string commandLine(const Program& program, const std::vector<std::string>& command);

} // namespace ral::windows
