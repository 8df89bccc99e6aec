#pragma once

#include "runtime/linux/system/calls.h"

#include <map>

namespace ral {

/// Has the kernel send this process `SIGIO` when a name may have been made, removed or replaced.
/// It uses `F_NOTIFY`, since a user has few inotify instances and closing one is slow.
class NameWatch {
public:
  /// With `contents`, writing to the file counts too.
  void add(const Path& name, bool contents);
  /// Watches the folders that are there now. False if some change could go unnoticed.
  bool arm();

private:
  struct Folder {
    bool contents = false;
    FileIdentity identity;
    Descriptor notifier;
  };
  std::map<Path, Folder> folders_;
};

} // namespace ral
