#pragma once

#include "runtime/linux/inside/folder_watch.h"
#include "runtime/linux/inside/root_builder.h"

namespace ral {

/// Keeps the exclusions in force while the host changes the files beneath them.
class Keeper {
public:
  /// `mounts` is null for an engine that cannot mount any more.
  Keeper(const Layout& layout, RootBuilder* mounts);

  int fd() const { return watch_.fd(); }
  /// Call it on each `SIGIO`, and when `fd` is readable.
  void attend();
  /// Looks at every exclusion again. Throws an `Error` if one can no longer be held.
  void recheck();

  /// Shows `path`, an awaited allowance or a folder on the way to one, which has just been made.
  void admit(const Path& path);
  /// The write allowances that are still absent.
  const std::vector<Mount>& awaited() const { return awaited_; }

private:
  /// False if the name is absent, and the command could make it.
  bool restore(const Hold& hold);
  void cover(const Hold& hold);
  void pinWayTo(const Hold& hold, bool itself);
  void awaitReturn(const Hold& hold);

  const Layout& layout_;
  RootBuilder* mounts_;
  FolderWatch watch_;
  std::vector<Mount> awaited_;
};

} // namespace ral
