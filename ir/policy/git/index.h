#pragma once

#include <string_view>

namespace ral {

/// Whether no entry of an index leads into `.git` or out of the working tree. Git checks a path
/// only as it adds one, and `git checkout -- .` writes whatever it finds here. The file does
/// not state the size of its hashes, and a repository can go from SHA-256 to SHA-1 but not back.
bool staysInTree(std::string_view index, bool mayHaveSha256);

} // namespace ral
