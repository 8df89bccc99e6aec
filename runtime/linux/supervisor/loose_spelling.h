#pragma once

#include "ir/base/path.h"

namespace ral {

/// The same for all names that some Linux volume takes for one another, and for a few more.
std::string looseSpelling(std::string_view name);
Path loosePath(const Path& path);

/// As `looseSpelling`, but it leaves alone the characters that it cannot fold.
std::string foldedAscii(std::string_view name);

/// Whether a folder on the way to `path` takes variants of a name for that name.
bool foldsCase(const Path& path);

} // namespace ral
