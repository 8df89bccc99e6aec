#include "runtime/linux/supervisor/allowances.h"

#include "runtime/linux/system/calls.h"

#include <algorithm>

namespace ral {

Allowances::Allowances(const Layout& layout, const Channel& launcher) : launcher_(launcher) {
  for (const auto* mounts : {&layout.mounts, &layout.creatable})
    for (const Mount& mount : *mounts)
      if (mount.writable)
        paths_.push_back(mount.at);
  std::ranges::sort(paths_);
  for (const Mount& mount : layout.creatable)
    creatable_.push_back(mount.at);
  std::ranges::sort(creatable_);
}

bool Allowances::awaits(const Path& path) const {
  const auto next = std::ranges::lower_bound(creatable_, path);
  return next != creatable_.end() && path.contains(*next) &&
         identityAt(AT_FDCWD, path.c_str()).mode == 0;
}

int Allowances::make(const AllowanceRequest& request) {
  // What lies beneath a path follows it at once.
  const auto next = std::ranges::lower_bound(paths_, request.path);
  if (next == paths_.end() || !request.path.contains(*next))
    return EROFS;
  return ask(request);
}

bool Allowances::refresh(const Path& path) {
  return !std::ranges::binary_search(paths_, path) || ask({path}) != ENOENT;
}

int Allowances::ask(const AllowanceRequest& request) {
  const std::scoped_lock lock(mutex_);
  if (!follower_)
    follower_ = openFollowerChannel(launcher_);
  return showAllowance(follower_, request);
}

} // namespace ral
