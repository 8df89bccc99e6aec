#pragma once

#include "lowering/macos/plan/patterns.h"

namespace ral::macos {

/// Appends the project guard's rules for Git. Seatbelt cannot vet what a file holds, so no
/// repository's settings can change, and no repository can be made.
void denyGitFiles(std::string& profile, const BoundPolicy& bound,
                  const std::vector<HeldPattern>& patterns);

} // namespace ral::macos
