#pragma once

#include "ir/base/resolver.h"

namespace ral {

/// The files outside `gitdir` that the user's own settings and hooks make Git obey or run in
/// `tree`: included settings, a folder of hooks, the targets of linked hooks, and filters' scripts.
std::vector<Path> filesGitObeys(const Path& gitdir, const Path& tree, Resolver& resolver);

} // namespace ral
