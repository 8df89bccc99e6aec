#include "runtime/library/change_watch.h"

#include <algorithm>
#include <cerrno>
#include <linux/magic.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/statfs.h>

namespace ral {
namespace {

// A user has few inotify instances and watches, and closing one is slow.
constexpr int firstChecks = 2;
constexpr std::size_t mostFolders = 4096;

/// Whether only this kernel changes the folder's volume, unlike one on a network or in `/proc`.
bool reportsAllChanges(const Path& folder) {
  constexpr std::uint32_t zfs = 0x2FC12FC1, bcachefs = 0xCA451A4E;
  constexpr std::uint32_t local[] = {EXT4_SUPER_MAGIC,
                                     XFS_SUPER_MAGIC,
                                     BTRFS_SUPER_MAGIC,
                                     TMPFS_MAGIC,
                                     OVERLAYFS_SUPER_MAGIC,
                                     F2FS_SUPER_MAGIC,
                                     zfs,
                                     bcachefs};
  struct statfs volume{};
  return statfs(folder.c_str(), &volume) == 0 &&
         std::ranges::count(local, static_cast<std::uint32_t>(volume.f_type)) > 0;
}

} // namespace

bool ChangeWatch::stillHold(const Observations& observations) {
  if (getpid() != owner_)
    return ral::stillHold(observations);
  if (armed_ && !hasNews() && ral::stillHold(unwatched_))
    return true;
  // Armed first, so that nothing falls between the look and the watch.
  armed_ = false;
  checks_ = std::min(checks_ + 1, firstChecks + 1);
  const bool watches = checks_ > firstChecks && arm(observations);
  const bool hold = ral::stillHold(observations);
  armed_ = watches && hold;
  return hold;
}

bool ChangeWatch::arm(const Observations& observations) {
  if (!events_) {
    events_ = Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    mounts_ = Descriptor(open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC));
  }
  if (!events_ || !mounts_)
    return false;
  const std::map<Path, int> before = std::exchange(folders_, {});
  names_.clear();
  unwatched_.clear();
  for (const auto& seen : observations)
    if (!watchName(seen.first))
      unwatched_.insert(seen);

  std::set<int> kept;
  for (const auto& [folder, watch] : folders_)
    kept.insert(watch);
  for (const auto& [folder, watch] : before)
    if (watch > 0 && !kept.contains(watch))
      inotify_rm_watch(events_.get(), watch);
  return true;
}

bool ChangeWatch::watchName(const Path& path) {
  if (path.isRoot())
    return true;
  const int watch = watchFolder(path.parent());
  if (watch > 0)
    names_.emplace(watch, path.name());
  return watch != unwatchable;
}

int ChangeWatch::watchFolder(const Path& folder) {
  if (const auto known = folders_.find(folder); known != folders_.end())
    return known->second;
  if (folders_.size() >= mostFolders || !watchName(folder))
    return unwatchable;
  constexpr unsigned changes = IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB;
  const int watch =
      inotify_add_watch(events_.get(), folder.c_str(), changes | IN_ONLYDIR | IN_DONT_FOLLOW);
  if (watch < 0) // That an absent folder has come is its parent's news.
    return folders_[folder] = errno == ENOENT ? absent : unwatchable;
  return folders_[folder] = reportsAllChanges(folder) ? watch : unwatchable;
}

bool ChangeWatch::hasNews() const {
  pollfd polled[] = {{events_.get(), POLLIN, 0}, {mounts_.get(), POLLPRI, 0}};
  if (poll(polled, std::size(polled), 0) == 0)
    return false;
  bool news = polled[0].revents == 0 || polled[1].revents != 0;
  alignas(inotify_event) char bytes[16384];
  ssize_t count = 0;
  // However busy the host is, this ends.
  for (int reads = 0; reads < 64 && (count = read(events_.get(), bytes, sizeof bytes)) > 0; ++reads)
    for (ssize_t at = 0; at < count && !news;) {
      const auto* event = reinterpret_cast<const inotify_event*>(bytes + at);
      news = event->len == 0 || names_.contains({event->wd, event->name});
      at += static_cast<ssize_t>(sizeof *event + event->len);
    }
  return news || count >= 0 || errno != EAGAIN;
}

} // namespace ral
