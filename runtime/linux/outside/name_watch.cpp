#include "runtime/linux/outside/name_watch.h"

#include <cerrno>
#include <linux/openat2.h>
#include <sys/resource.h>

namespace ral {

void NameWatch::add(const Path& name, bool contents) {
  folders_[name.parent()].contents |= contents;
  for (Path folder = name.parent(); !folder.isRoot();)
    folders_.try_emplace(folder = folder.parent());
}

bool NameWatch::arm() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const std::size_t mostDescriptors = std::min<rlim_t>(files.rlim_cur / 4, 256);
  std::size_t count = 0;
  bool complete = true;
  for (auto& [path, folder] : folders_) {
    if (++count > mostDescriptors)
      return false;
    const FileIdentity identity = identityAt(AT_FDCWD, path.c_str());
    if (folder.notifier && identity == folder.identity)
      continue;
    folder.identity = identity;
    folder.notifier = openAt(AT_FDCWD, path.c_str(), O_RDONLY | O_DIRECTORY, RESOLVE_NO_SYMLINKS);
    const unsigned events = DN_CREATE | DN_DELETE | DN_RENAME | DN_MULTISHOT |
                            (folder.contents ? DN_MODIFY | DN_ATTRIB : 0);
    if (folder.notifier && fcntl(folder.notifier.get(), F_NOTIFY, events) == 0)
      continue;
    folder.notifier.close();
    // That an absent folder has come is its parent's news.
    complete &= errno == ENOENT || errno == ENOTDIR || errno == ELOOP;
  }
  return complete;
}

} // namespace ral
