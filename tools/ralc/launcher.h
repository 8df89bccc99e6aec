#pragma once

#include "ir/base/path.h"
#include "runtime/posix/descriptor.h"

#include <vector>

namespace ral {

/// This program, and the `ralrun` beside it. The launcher is never found on `PATH`, where a
/// confined command might have put another.
Path compilerPath();
Path launcherPath();

/// A nameless file holding `bytes`, to be read from its start by a program that this one executes.
Descriptor inheritableFile(std::string_view bytes);

/// Replaces this process with the launcher. Throws an `Error` if that cannot start.
[[noreturn]] void becomeLauncher(std::vector<std::string> arguments);

/// Runs the launcher on `input` and returns what it prints. Throws an `Error` if it fails.
std::string askLauncher(std::vector<std::string> arguments, std::string_view input);

} // namespace ral
