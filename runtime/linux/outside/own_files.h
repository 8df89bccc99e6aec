#pragma once

#include "ir/base/path.h"

namespace ral {

/// The files that decide the rules of the next launch: the artifact as it was named from
/// `directory`, the launcher, and the compiler beside it.
std::vector<Path> ownFiles(const std::string& artifact, const Path& directory,
                           const std::optional<Path>& launcher);

/// Those of this process, a `ralrun`, with the name by which it was started.
std::vector<Path> filesOfThisLauncher(const std::string& artifact, const Path& directory);

} // namespace ral
