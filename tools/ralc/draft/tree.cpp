#include "tools/ralc/draft/tree.h"

#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <climits>
#include <linux/openat2.h>
#include <sys/xattr.h>

namespace ral::drafts {

Descriptor Tree::find(const Path& path, int flags) const {
  constexpr std::uint64_t exactly = RESOLVE_NO_SYMLINKS | RESOLVE_NO_XDEV | RESOLVE_BENEATH;
  errno = ENOENT;
  if (!folder_ || !top_.contains(path))
    return {};
  std::string rest = path == top_ ? "." : path.relativeTo(top_);
  Descriptor file;
  // The kernel takes a long path only in parts.
  for (int from = folder_.get(); from >= 0 && !rest.empty(); from = file.get()) {
    const bool isLast = rest.size() < PATH_MAX;
    const std::size_t length = isLast ? rest.size() : rest.rfind('/', PATH_MAX - 1);
    file = openAt(from, rest.substr(0, length).c_str(), isLast ? flags : O_PATH, exactly);
    rest.erase(0, length + 1);
  }
  if (!file && errno != ENOENT && errno != ENOTDIR && errno != ELOOP)
    failSystem("open", path.text());
  return file;
}

Descriptor Tree::open(const Path& path, int flags) const {
  Descriptor file = find(path, flags);
  check(file.get(), "open", path.text());
  return file;
}

Descriptor Tree::folderOf(const Path& path) const {
  return open(path.parent(), O_PATH | O_DIRECTORY);
}

FileState Tree::stateOf(const Path& path) const {
  return stateAt(find(path, O_PATH | O_NOFOLLOW).get(), "");
}

std::string Tree::contentsOf(const Path& path) const {
  const Descriptor handle = open(path, O_PATH | O_NOFOLLOW);
  if (!S_ISLNK(stateAt(handle.get(), "").mode))
    return readAll(open(path, O_RDONLY | O_NONBLOCK).get(), path.text());
  std::string text = readLinkAt(handle.get(), "");
  if (text.empty())
    failSystem("read the link", path.text());
  return text;
}

FileState stateAt(int folder, const std::string& name, std::uint64_t* inode) {
  struct stat status{};
  if (folder >= 0 &&
      fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) != 0 &&
      errno != ENOENT)
    failSystem("examine", name);
  if (inode != nullptr)
    *inode = status.st_ino;
  return S_ISCHR(status.st_mode) && status.st_rdev == 0 ? FileState{} : FileState::of(status);
}

bool isOpaque(const Descriptor& folder) {
  char value = 0;
  if (fgetxattr(folder.get(), opaqueAttribute, &value, 1) < 0 && errno != ENODATA &&
      errno != ENOTSUP)
    failSystem("examine a folder of the draft");
  return value == 'y';
}

} // namespace ral::drafts
