#pragma once

#include <string>
#include <vector>

namespace ral {

/// Asks the kernel about each request, changing no file, and prints `y`, `n` or `?` for each. A
/// request is the letter `r`, `w` or `x` and a path; any other is one that cannot be told.
void answerProbes(const std::vector<std::string>& requests);

} // namespace ral
