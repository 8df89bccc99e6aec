#pragma once

#include "lowering/binding/launch_options.h"

namespace ral {

/// Runs one command, and exits with its status or dies by its signal. Also answers `--list` and
/// `--stop`.
[[noreturn]] void launch(const LaunchOptions& options);

/// Keeps a warm sandbox for the library until it closes `spawnRequests`. A command among `options`
/// is not run, but its interpreters may.
[[noreturn]] void serve(const LaunchOptions& options, int spawnRequests, int recheckRequests);

/// Answers `ralc verify --live`: reads requests such as "read /path", each ended by a NUL, and
/// prints `y`, `n` or `?` for each.
[[noreturn]] void probe(const LaunchOptions& options);

} // namespace ral
