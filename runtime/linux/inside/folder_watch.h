#pragma once

#include "runtime/linux/system/calls.h"

#include <map>
#include <set>

namespace ral {

/// Tells when one of a set of names may have been made, removed or renamed: by raising `SIGIO`, or
/// by making `fd` readable.
class FolderWatch {
public:
  void add(const Path& name);
  int fd() const { return inotify_.get(); }

  /// False only if all that has happened since the last call concerns other names.
  bool hasNews();
  /// Watches whichever folders now lead to those names. Call it before looking at them.
  void arm();

private:
  struct Watched {
    FileIdentity identity;
    Descriptor notifier;
  };

  bool prefersNotify() const;
  void arm(const Path& folder, Watched& watched);
  bool startInotify();

  std::map<Path, Watched> folders_;
  std::set<std::string> names_;
  std::size_t alarms_ = 0;
  bool usesNotify_ = false;
  Descriptor inotify_;
};

} // namespace ral
