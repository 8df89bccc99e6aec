#pragma once

#include "lowering/binding/launch_options.h"

namespace ral::windows {

/// Judges the command, runs it in its container and returns its exit code. Throws an `Error` if it
/// was not started.
int launch(const LaunchOptions& options);

/// `--doctor` and `--prepare`. Each prints what it found and returns the exit code.
int doctor(bool json);
int prepareMachine();

/// Runs the `ralrun-self-test` beside this launcher, to try it, and returns its exit code.
int selfTest(const std::vector<std::string>& options);

/// Undoes what this user's launches changed. Throws an `Error` that lists what is left.
void removeAllStamps();

} // namespace ral::windows
