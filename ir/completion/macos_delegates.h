#pragma once

#include "ir/base/resolver.h"

namespace ral::macos {

/// The shell that /bin/sh executes.
Resolution selectedShell(Resolver& resolver);

/// The bundle, under whatever name, if the developer tools are Xcode's. They load its frameworks.
std::optional<Path> selectedXcode(Resolver& resolver);

/// The files that a system stub may execute in its own place: /bin/sh runs the selected shell, and
/// /usr/bin/git and its like run the developer tools' program of the same name. Some may be absent.
std::vector<Resolution> delegatesOf(const Path& program, Resolver& resolver);

} // namespace ral::macos
