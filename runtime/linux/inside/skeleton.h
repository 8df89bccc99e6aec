#pragma once

#include "lowering/linux/plan/layout.h"
#include "runtime/posix/descriptor.h"

#include <map>

namespace ral {

/// A root of the sandbox's own, with its folders, its links and the floor.
///
/// Most mounts are the floor's, and nothing in a sandbox can tamper with the way to those. So they
/// are made by name, at half the cost, and restricted all at once.
class Skeleton {
public:
  /// Mounts `tree` over this process's root, and enters it. Absolute paths still mean the host's.
  explicit Skeleton(Descriptor tree);

  /// Lays one step of `likelyFloor`.
  void guess(Mount mount);
  /// Whether `layout` has every step that was guessed.
  bool suits(const Layout& layout) const;
  /// Lays what else of `layout` is its to lay, and returns the other steps.
  std::vector<const Mount*> complete(const Layout& layout);

  Descriptor takeRoot() { return std::move(root_); }

private:
  void lay(const Mount& mount);

  Descriptor root_;
  std::map<Path, Mount> guessed_;
  bool failed_ = false;
};

} // namespace ral
