#pragma once

#include "tools/ralc/import/foreign_policy.h"
#include "tools/ralc/import/settings.h"

namespace ral {

/// Reads Codex's `shell_environment_policy`.
void readCodexEnvironment(const Setting& table, ForeignPolicy& policy);

} // namespace ral
