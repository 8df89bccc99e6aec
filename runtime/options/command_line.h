#pragma once

#include "lowering/binding/launch_options.h"

namespace ral {

/// Throws an `Error` for an unknown name.
Engine engineNamed(const std::string& name);

/// Throws an `Error` on bad usage. `arguments` omits the program's name.
LaunchOptions parseLaunchOptions(const std::vector<std::string>& arguments,
                                 bool needsCommand = true);

} // namespace ral
