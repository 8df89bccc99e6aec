#pragma once

#include "ir/base/path_tree.h"
#include "lowering/linux/plan/layout.h"

namespace ral {

/// What the exclusions say of one path.
struct Standing {
  bool hidden = false;
  bool readOnly = false;
  bool noExec = false;
  bool keptLink = false; ///< Its own name may not change.
  bool onTheWay = false; ///< An exclusion lies beneath it.
  /// The innermost folder above it with a pattern. A move to another scope changes what is
  /// excluded.
  const void* scope = nullptr;

  bool mayChange() const { return !hidden && !readOnly; }
  bool mayRename() const { return mayChange() && !keptLink; }
  Standing& operator|=(const Standing& other);
};

/// The supervised exclusions, arranged to judge a path in time proportional to its depth.
class HeldNames {
public:
  explicit HeldNames(const Layout& layout);

  /// Where a volume on the way takes variants of a name for the name, so does this.
  Standing standingOf(const Path& path) const;
  /// What is withheld because no allowance names `path`. Landlock's rules follow a folder that the
  /// host renames, while the exclusions in it keep their old paths.
  Standing reachOf(const Path& path) const;
  /// Whether `path` is in a read-only mount in which the host could move a writable one.
  bool isShownReadOnly(const Path& path) const;

private:
  struct Node {
    Standing own;
    std::vector<SupervisedName> patterns;
  };
  using Tree = PathTree<Node>;

  static void add(Tree& tree, const SupervisedName& name);
  static Standing lookUp(const Tree& tree, const Path& key, const Path& path, bool loosely);

  Tree exact_;
  Tree loose_;
  PathTree<std::uint64_t> rights_; ///< Landlock's; all of them at the root where mounts decide.
  PathTree<std::optional<bool>> shownReadOnly_; ///< At each mount; empty where none could move.
  std::vector<std::string> vetoes_;
};

} // namespace ral
