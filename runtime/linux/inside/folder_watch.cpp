#include "runtime/linux/inside/folder_watch.h"

#include "runtime/linux/supervisor/guarded_names.h"

#include <cerrno>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

/// `F_NOTIFY` spends a descriptor on each folder and does not say which name has changed, but
/// closing an inotify descriptor can take longer than a whole launch.
constexpr std::size_t mostForNotify = 32;

} // namespace

void FolderWatch::add(const Path& name) {
  folders_.try_emplace(name.parent());
  names_.insert(looseSpelling(name.name()));
}

bool FolderWatch::hasNews() {
  bool news = usesNotify_;
  alignas(inotify_event) char events[4096];
  for (ssize_t size = 0; inotify_ && (size = read(inotify_.get(), events, sizeof events)) > 0;) {
    for (const char* at = events; at < events + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      // One with no name is about a folder itself, or says that events were lost.
      news |= event->len == 0 || names_.contains(looseSpelling(event->name));
      at += sizeof *event + event->len;
    }
  }
  return news;
}

void FolderWatch::arm() {
  for (auto& [folder, watched] : folders_)
    arm(folder, watched);
}

void FolderWatch::arm(const Path& folder, Watched& watched) {
  // With the slash, a link that the host has put here is followed, as the command would follow it.
  const std::string name = folder.text() + '/';
  const FileIdentity identity = identityAt(AT_FDCWD, name.c_str());
  // A folder that is held open keeps its inode number from being reused.
  if (watched.notifier && identity == watched.identity)
    return;
  watched = {identity, {}};
  if (!S_ISDIR(identity.mode))
    return;

  if (std::max(folders_.size(), names_.size()) <= mostForNotify) {
    usesNotify_ = true;
    watched.notifier = openAt(AT_FDCWD, name.c_str(), O_RDONLY | O_DIRECTORY);
    if (watched.notifier &&
        fcntl(watched.notifier.get(), F_NOTIFY,
              DN_CREATE | DN_DELETE | DN_RENAME | DN_ATTRIB | DN_MULTISHOT) == 0)
      return;
    watched.notifier.close();
  }
  if (!inotify_) {
    inotify_ = Descriptor(check(inotify_init1(IN_CLOEXEC | IN_NONBLOCK), "watch", folder.text()));
    check(fcntl(inotify_.get(), F_SETOWN, getpid()), "watch", folder.text());
    check(fcntl(inotify_.get(), F_SETFL, O_ASYNC | O_NONBLOCK), "watch", folder.text());
  }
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
