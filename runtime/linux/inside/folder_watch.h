#pragma once

#include "runtime/linux/system/calls.h"

#include <map>
#include <set>

namespace ral {

/// Raises `SIGIO` when one of a set of names may have been made, removed or renamed.
class FolderWatch {
public:
  void add(const Path& name);
  /// False only if all that has happened since the last call concerns other names.
  bool hasNews();
  /// Watches whichever folders now bear those names. Call it before looking at their entries.
  void arm();

private:
  struct Watched {
    FileIdentity identity;
    Descriptor notifier;
  };

  void arm(const Path& folder, Watched& watched);

  std::map<Path, Watched> folders_;
  std::set<std::string, std::less<>> names_;
  bool usesNotify_ = false;
  Descriptor inotify_;
};

} // namespace ral
