#pragma once

#include "ir/base/resolver.h"

namespace ral {

/// What the user's own settings and hooks, and those of the submodules, lead Git to.
struct GitLeads {
  /// Included settings, a folder of hooks, the targets of linked hooks, and filters' scripts.
  std::vector<Path> obeyed;
  /// Each `core.worktree`, where a checkout writes.
  std::vector<Path> workTrees;
};

/// Throws if one of them lies in a folder of `tree` that cannot be searched.
GitLeads followGitSettings(const Path& gitdir, const Path& tree, Resolver& resolver);

} // namespace ral
