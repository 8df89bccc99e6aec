#pragma once

#include <string_view>

namespace ral {

/// Whether no entry of an index leads into `.git` or out of the working tree. Git checks a path
/// only as it adds one, and `git checkout -- .` writes whatever it finds here.
bool staysInTree(std::string_view index);

} // namespace ral
