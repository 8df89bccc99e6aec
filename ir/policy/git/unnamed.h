#pragma once

// Git takes any folder with `HEAD` and either `refs` or `commondir` for a repository, whatever its
// name.

#include "ir/base/path.h"

#include <functional>

namespace ral {

/// Says whether there is something at a path, given from the folder of the name in question.
using NameProbe = std::function<bool(const std::string& relative)>;

/// Whether a file called `name` would be one half of such a pair, beside the other.
bool completesUnnamedRepository(std::string_view name, const NameProbe& has);
/// Whether `path` is, or lies in, something that Git obeys in such a repository.
bool isObeyedInUnnamedRepository(const Path& path, const NameProbe& has);

} // namespace ral
