#pragma once

#include "tools/ralc/console.h"
#include "tools/ralc/options.h"

namespace ral {

/// `arguments` omits the program's name.
Invocation parseCommandLine(const std::vector<std::string>& arguments, Console& console);

} // namespace ral
