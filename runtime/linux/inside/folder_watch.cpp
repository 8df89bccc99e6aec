#include "runtime/linux/inside/folder_watch.h"

#include "runtime/linux/supervisor/guarded_names.h"

#include <cerrno>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {

void FolderWatch::add(const Path& name) {
  folders_.try_emplace(name.parent());
  names_.insert(looseSpelling(name.name()));
}

/// `F_NOTIFY` spends a descriptor on each folder and does not say which name has changed, but
/// closing an inotify descriptor can take longer than a whole launch. So inotify is for sandboxes
/// that are large or have proved busy.
bool FolderWatch::prefersNotify() const {
  constexpr std::size_t few = 32;
  return !inotify_ && std::max(folders_.size(), names_.size()) <= few;
}

bool FolderWatch::hasNews() {
  constexpr std::size_t busy = 200;
  if (usesNotify_ && ++alarms_ == busy)
    startInotify();
  bool news = usesNotify_;
  alignas(inotify_event) char events[4096];
  const ssize_t size = inotify_ ? read(fd(), events, sizeof events) : 0;
  for (const char* at = events; at < events + std::max<ssize_t>(size, 0);) {
    const auto* event = reinterpret_cast<const inotify_event*>(at);
    // One with no name is about a folder itself, or says that events were lost.
    news |= event->len == 0 || names_.contains(looseSpelling(event->name));
    at += sizeof *event + event->len;
  }
  return news;
}

bool FolderWatch::startInotify() {
  if (!inotify_)
    inotify_ = Descriptor(inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
  return static_cast<bool>(inotify_);
}

void FolderWatch::arm() {
  usesNotify_ = false;
  for (auto& [folder, watched] : folders_) {
    arm(folder, watched);
    usesNotify_ |= static_cast<bool>(watched.notifier);
  }
}

void FolderWatch::arm(const Path& folder, Watched& watched) {
  // With the slash, a link that the host has put here is followed, as the command would follow it.
  const std::string name = folder.text() + '/';
  const FileIdentity identity = identityAt(AT_FDCWD, name.c_str());
  // A folder that is held open keeps its inode number from being reused.
  if (watched.notifier && identity == watched.identity && prefersNotify())
    return;
  watched = {identity, {}};
  if (prefersNotify()) {
    watched.notifier = openAt(AT_FDCWD, name.c_str(), O_RDONLY | O_DIRECTORY);
    if (watched.notifier &&
        fcntl(watched.notifier.get(), F_NOTIFY,
              DN_CREATE | DN_DELETE | DN_RENAME | DN_ATTRIB | DN_MULTISHOT) == 0)
      return;
    watched.notifier.close();
    if (errno == ENOENT || errno == ENOTDIR)
      return;
  }
  if (!startInotify())
    failSystem("watch", folder.text());
  if (inotify_add_watch(inotify_.get(), name.c_str(),
                        IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB) >= 0)
    return;
  // That a folder has gone, or has been opened again, is its parent's news. One that the command
  // can enter and close to us alone must not go unwatched.
  const int error = errno;
  struct stat status{};
  const bool beyondCommand =
      stat(name.c_str(), &status) != 0 || status.st_uid != geteuid() || !mayAccess(name, X_OK);
  errno = error;
  if (error != ENOENT && error != ENOTDIR && (error != EACCES || !beyondCommand))
    failSystem("watch", folder.text());
}

} // namespace ral
