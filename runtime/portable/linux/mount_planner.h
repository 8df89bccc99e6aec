#pragma once

#include "runtime/portable/linux/scope_tree.h"

namespace ral {

/// Walks the scopes from the root, and adds a mount wherever what the command would see differs
/// from what the policy says.
class MountPlanner {
public:
  MountPlanner(ScopeTree& tree, const BoundPolicy& bound, Engine engine, Layout& layout);
  void plan();

private:
  /// Whose folder a name lies in.
  enum class Surface : std::uint8_t { Sealed, Scratch, Proc, Host };

  /// What a scope inherits from the folder above it.
  struct Context {
    unsigned marks = 0;
    Surface surface = Surface::Sealed;
    bool exists = true;
    bool writable = false; ///< The host's files are, as mounted here.
    bool noExec = false;
    bool snapshot = false; ///< The folder shows its entries one by one.
    bool underRunnableScratch = false;
    bool devices = false;
    const Path* watchFrom = nullptr;
    const Path* pinFrom = nullptr;
  };

  void visit(Scope& scope, const Path& path, const Context& above);
  void visitChildren(Scope& scope, const Path& path, const Context& here);
  void placeFixture(Scope& scope, const Path& path, const Context& above, Context here);
  void placeHidden(Scope& scope, const Path& path, const Context& above, bool shown);
  void placeAbsent(Scope& scope, const Path& path, const Context& above, Context here);
  void placeLink(const Scope& scope, const Path& path, const Context& above);
  void placeOnTheWay(Scope& scope, const Path& path, const Context& above, Context here);
  void placeHostFile(Scope& scope, const Path& path, const Context& above, Context here);
  bool placeSnapshot(Scope& scope, const Path& path, const Context& above, Context here);

  bool barsRunning(const Context& here) const;
  void openSealed(const Path& path, const Context& above, Context& here);
  void add(Mount mount, const Context& above);
  void hold(Hold::Kind kind, const Scope& scope, const Path& path, const Context& above);
  bool cannotBeSearched(Scope& scope, const Path& path);

  ScopeTree& tree_;
  const BoundPolicy& bound_;
  Engine engine_;
  Layout& layout_;
};

} // namespace ral
