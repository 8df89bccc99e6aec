#pragma once

#include "ir/policy/git/places.h"
#include "ir/policy/git/settings.h"

namespace ral {

/// Ends the folder name of every own home. Hooks can be written there, and no path reaches them
/// on the host without spelling it.
inline constexpr std::string_view ownHomeSuffix = ".own-home";

/// Whether `contents` may be put at `file`, which has the vetted `role`. `earlier` is the settings
/// that it replaces or, for an index, those of its repository.
bool passesVetting(GitRole role, std::string_view contents, std::string_view earlier,
                   std::span<const GitRoot> roots, const Path& file);

/// A submodule's settings, with a new `core.worktree` made a comment. A checkout writes wherever
/// that leads, and a link or a move could later redirect it. The `.git` file says the same.
std::string withoutNewWorkTree(std::string_view settings, std::string_view earlier);

} // namespace ral
