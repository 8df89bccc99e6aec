#pragma once

#include <string>
#include <vector>

namespace ral {

/// Wildcards for the names under which editors keep what the file `name` holds: swap, backup,
/// recovery and half-saved files.
std::vector<std::string> editorCopiesOf(const std::string& name);

} // namespace ral
