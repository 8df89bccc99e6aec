#pragma once

#include "tools/ralc/draft/changes.h"

namespace ral::drafts {

/// From `project` where it lies there, and printable.
std::string shownPath(const Path& path, const Path& project);

/// A line for each change. If it `folds`, one for Git's own files and one for each large folder
/// that is only added to or only removed from.
std::string formatStatus(const std::vector<Change>& changes, const Path& project, bool folds);
std::string formatStatusAsJson(const std::vector<Change>& changes, const Path& project);

} // namespace ral::drafts
