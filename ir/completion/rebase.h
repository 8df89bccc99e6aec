#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// Which of `cwd`, `home` and `tempdir` carries `anchor` along; `Root` if none does.
Anchor parentAnchorOf(const Anchors& anchors, Anchor anchor);

/// Moves each anchored rule and grant to where it lies under these folders. Consults no machine,
/// and leaves the grants unsorted.
void rebase(Projection& projection, const Path& cwd, const Path& home, const Path& tempdir);

/// Moves `gitdir` and its rules, as for a linked worktree. It leaves the grants as they were.
void moveGitdir(Policy& policy, const Path& folder);

} // namespace ral
