#pragma once

#include "runtime/linux/system/calls.h"

#include <map>

namespace ral {

/// Raises `SIGIO` when a name is made, removed or renamed in one of a set of folders.
class FolderWatch {
public:
  void add(const Path& folder) { folders_.try_emplace(folder); }
  /// Watches whichever folders now bear those names. Call it before looking at their entries.
  void arm();

private:
  struct Watched {
    FileIdentity identity;
    Descriptor notifier;
  };

  void arm(const Path& folder, Watched& watched);

  std::map<Path, Watched> folders_;
  Descriptor inotify_;
};

} // namespace ral
