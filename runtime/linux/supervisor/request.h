#pragma once

#include "runtime/linux/supervisor/allowances.h"
#include "runtime/linux/supervisor/caller.h"
#include "runtime/linux/supervisor/drafting.h"
#include "runtime/linux/supervisor/git/git_guard.h"
#include "runtime/linux/supervisor/hard_links.h"
#include "runtime/linux/supervisor/held_names.h"
#include "runtime/linux/supervisor/listener.h"

#include <shared_mutex>

namespace ral {

/// What all of the supervisor's threads share.
struct Station {
  const Supervision& supervision;
  Listener listener;
  ProcFiles proc;
  HeldNames names;
  Allowances allowances;
  TakenNames taken;
  bool landlockStopsTruncation = false;
  HardLinks hardLinks{taken.isActive()};
  GitGuard git{supervision};
  /// Shared by each call that can make a path lead elsewhere. Whoever has it alone may judge a path
  /// and then walk it again.
  std::shared_mutex redirection;
};

/// One trapped call. The thread that serves it has a umask of its own, and its working directory is
/// `ProcFiles::ownFiles`, so that `ProcFiles::entryOf` names a held file to any system call.
struct Request {
  Station& station;
  const Notice& notice;
  const Caller& caller;
  const Call& call;
  /// The last name at which the project guard objected, for the report.
  std::optional<Path>& guarded;

  /// Call it between reading from the caller and acting for it.
  bool stillWaits() const { return station.listener.stillWaits(notice); }
  /// Makes the caller's umask this thread's.
  bool adoptUmask() const;
  /// Has an absent write allowance, or a folder on the way to one, made at `path`.
  int makeAllowance(const Path& path, Make what, mode_t mode) const;
};

} // namespace ral
