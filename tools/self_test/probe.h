#pragma once

#include "tools/self_test/system.h"

namespace ral::self_test {

/// The first argument that makes this program its own probe.
inline constexpr const char* probeOption = "--attempt";

// What the probe prints, so that a refusal is told from a program that never ran, or crashed.
inline constexpr std::string_view startedLine = "attempt: started";
inline constexpr std::string_view refusedLine = "attempt: refused: ";
inline constexpr std::string_view doneLine = "attempt: done";

/// Takes the steps in turn, each a verb and its arguments with blanks between, until one fails. A
/// path may start with `~/`.
int attempt(const Words& steps);

} // namespace ral::self_test
