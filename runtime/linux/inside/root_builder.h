#pragma once

#include "lowering/linux/plan/layout.h"
#include "runtime/linux/inside/file_systems.h"
#include "runtime/linux/system/calls.h"

#include <span>

namespace ral {

/// The native engine's mounts. The host's tree stays in the namespace, out of the command's sight
/// beneath its root.
class RootBuilder {
public:
  RootBuilder();

  /// Builds the tree and makes it this process's root.
  void build(const Layout& layout);

  /// A folder of the sandbox's own that the command cannot reach.
  int backstage() const { return fresh_.blanks().get(); }

private:
  std::vector<const Mount*> makeRoot(const Layout& layout);
  void apply(const Mount& mount);
  void bind(const Mount& mount);
  void seed(const Mount& mount) const;
  void mask(const Mount& mount);
  void mountProc(const Mount& mount);
  void makePoint(const Path& path, bool folder, mode_t mode) const;
  void attach(const Descriptor& tree, const Path& path, bool ownPoint) const;
  Descriptor blank(bool folder) const;

  FileSystems fresh_;
  Descriptor host_;
  mode_t callersMask_;
  Descriptor root_;
  std::vector<Path> unsealed_;
};

} // namespace ral
