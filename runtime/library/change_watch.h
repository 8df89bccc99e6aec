#pragma once

#include "runtime/library/observed_files.h"

#include <set>
#include <unistd.h>

namespace ral {

/// Tells whether `Observations` still hold, at a cost that follows the changes and not their
/// number. The kernel queues an inotify event before the call that caused it returns, so an empty
/// queue is proof. Files whose folders cannot be watched like that are examined every time.
class ChangeWatch {
public:
  /// `observations` must be the same from one `forget` to the next.
  bool stillHold(const Observations& observations);
  void forget() { armed_ = false; }

private:
  /// A watch's number, or one of these.
  static constexpr int absent = 0, unwatchable = -1;

  bool arm(const Observations& observations);
  /// False if a change to what `path` names could go unnoticed.
  bool watchName(const Path& path);
  int watchFolder(const Path& folder);
  bool hasNews() const;

  pid_t owner_ = getpid(); ///< A forked child would take its parent's events.
  int checks_ = 0;
  bool armed_ = false;
  Descriptor events_;
  Descriptor mounts_;
  std::map<Path, int> folders_;
  std::set<std::pair<int, std::string>> names_;
  Observations unwatched_;
};

} // namespace ral
