#pragma once

#include <string>
#include <vector>

namespace ral {

/// The caller's descriptors that a confined command gets besides the standard three, in order:
/// those of `--keep-fd`, and the open ones that its arguments name, as in `/dev/fd/63`. Throws an
/// `Error` for one that cannot be passed. Call it once the artifact is closed.
std::vector<int> passedDescriptors(const std::vector<int>& kept,
                                   const std::vector<std::string>& command);

} // namespace ral
