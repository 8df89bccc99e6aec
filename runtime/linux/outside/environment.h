#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral {

/// The `commandEnvironment` of `variables`, less a `TMPDIR` of theirs that the command could not
/// write.
std::vector<std::string> confinedEnvironment(const char* const* variables, const BoundPolicy& bound,
                                             Resolver& resolver);

/// A folder under the host's `/tmp` for a command that can have no `/tmp` of its own. It is removed
/// with all that it holds.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

private:
  Path path_;
};

} // namespace ral
