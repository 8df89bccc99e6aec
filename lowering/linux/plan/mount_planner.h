#pragma once

#include "lowering/linux/plan/site_tree.h"

namespace ral {

/// Walks the sites from the root, and adds a mount wherever what the command would see differs
/// from what the policy says.
class MountPlanner {
public:
  MountPlanner(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
               Layout& layout);
  void plan();

private:
  /// Whose folder a name lies in. `Own` is the own home, kept or fresh.
  enum class Surface : std::uint8_t { Sealed, Scratch, Own, Proc, Host };

  /// What a site inherits from the folder above it.
  struct Context {
    unsigned marks = 0;
    Surface surface = Surface::Sealed;
    bool exists = true;
    bool writable = false; ///< The host's files are, as mounted here.
    bool noExec = false;
    bool snapshot = false; ///< The folder shows its entries one by one.
    bool underRunnableScratch = false;
    bool devices = false;
    bool copied = false;
    const Mount* ownTree = nullptr;
    /// The host can replace this folder or one above it, which takes away the mounts inside.
    bool replaceable = false;
    bool beneathWritable = false;
  };

  void visit(Site& site, const Path& path, const Context& above);
  void visitChildren(Site& site, const Path& path, const Context& here);
  void placeSystemMount(Site& site, const Path& path, const Context& above, Context here);
  void placeOwnTree(Site& site, const Path& path, const Context& above, Context here);
  void placeOwnFolder(Site& site, const Path& path, const Context& above, const Context& here);
  void placeHidden(Site& site, const Path& path, const Context& above, bool shown);
  void placeAbsent(Site& site, const Path& path, const Context& above, Context here);
  void placeLink(const Site& site, const Path& path, const Context& above);
  void placeOnTheWay(Site& site, const Path& path, const Context& above, Context here);
  void placeHostFile(Site& site, const Path& path, const Context& above, Context here);
  bool placeSnapshot(Site& site, const Path& path, const Context& above, Context here);

  Mount::Copy copyAt(const Site& site, const Path& path, const Context& above, unsigned marks);
  bool barsRunning(const Context& here) const;
  void openSealed(const Path& path, const Context& above, Context& here);
  void addPoint(OwnPoint::Kind kind, const Path& path, std::string text, const Context& above);
  void add(Mount mount, const Context& above);
  void supervise(SupervisedName::Kind kind, const Path& path, const Context& above);
  bool cannotBeSearched(Site& site, const Path& path);

  SiteTree& tree_;
  const BoundPolicy& bound_;
  const LayoutRequest& request_;
  Engine engine_;
  Layout& layout_;
};

} // namespace ral
