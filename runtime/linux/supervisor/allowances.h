#pragma once

#include "runtime/linux/messages/allowance_requests.h"

#include <mutex>

namespace ral {

/// Has the launcher, which sees the host's tree, make and show write allowances.
class Allowances {
public:
  Allowances(const Layout& layout, const Channel& launcher);

  /// Whether the absent `path` belongs on the host, though its folder may be the sandbox's own.
  bool awaits(const Path& path) const;
  /// For a name that could not be made in its read-only folder. Returns 0 or the command's error.
  int make(const AllowanceRequest& request);
  /// Shows the host's present file, if `path` is a file that is allowed by itself. False if the
  /// host has none now.
  bool refresh(const Path& path);

private:
  int ask(const AllowanceRequest& request);

  std::vector<Path> paths_; ///< Those that the command may make: sorted.
  std::vector<Path> creatable_;
  const Channel& launcher_;
  std::mutex mutex_;
  Channel follower_;
};

} // namespace ral
