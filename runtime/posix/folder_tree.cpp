#include "runtime/posix/folder_tree.h"

#include "ir/base/error.h"

#include <cerrno>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <unistd.h>

namespace ral {
namespace {

constexpr int folderFlags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

/// A folder that a walk is inside.
struct Level {
  std::string name;
  struct stat status;
  std::vector<std::string> unvisited;
};

bool isAt(int folder, const struct stat& expected) {
  struct stat status{};
  return fstat(folder, &status) == 0 && status.st_dev == expected.st_dev &&
         status.st_ino == expected.st_ino;
}

} // namespace

Descriptor openFolder(int parent, const std::string& name) {
  Descriptor folder(openat(parent, name.c_str(), folderFlags));
  if (!folder && errno == EACCES && fchmodat(parent, name.c_str(), 0700, AT_SYMLINK_NOFOLLOW) == 0)
    return Descriptor(openat(parent, name.c_str(), folderFlags));
  return folder;
}

Descriptor makeFolder(int parent, const std::string& name, mode_t mode) {
  if (Descriptor folder = openFolder(parent, name); folder || errno != ENOENT)
    return folder;
  if (mkdirat(parent, name.c_str(), mode) != 0 && errno != EEXIST)
    return {};
  return openFolder(parent, name);
}

Descriptor makeFolders(const Path& path) {
  constexpr int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
  if (Descriptor folder(open(path.c_str(), flags)); folder || errno != ENOENT)
    return folder;
  if (!makeFolders(path.parent()) || (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST))
    return {};
  return Descriptor(open(path.c_str(), flags));
}

std::vector<std::string> namesIn(int folder) {
  Descriptor own(check(openat(folder, ".", folderFlags), "list a folder"));
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(own.get()), closedir);
  if (!stream)
    failSystem("list a folder");
  own.release();
  std::vector<std::string> names;
  while (const dirent* entry = readdir(stream.get()))
    if (const std::string_view name = entry->d_name; name != "." && name != "..")
      names.emplace_back(name);
  return names;
}

bool walkTree(int parent, const std::string& name, const TreeVisitor& visit) {
  Descriptor here(check(fcntl(parent, F_DUPFD_CLOEXEC, 0), "walk", name));
  std::vector<Level> levels{{.unvisited = {name}}};
  check(fstat(parent, &levels.front().status), "walk", name);
  while (levels.size() > 1 || !levels.back().unvisited.empty()) {
    if (levels.back().unvisited.empty()) {
      const Level left = std::move(levels.back());
      levels.pop_back();
      here = Descriptor(openat(here.get(), "..", folderFlags));
      if (!isAt(here.get(), levels.back().status))
        throw Error("a folder was moved while it was being read; try again");
      if (!visit(here.get(), left.name, left.status))
        return false;
      continue;
    }
    Level entry{std::move(levels.back().unvisited.back())};
    levels.back().unvisited.pop_back();
    if (fstatat(here.get(), entry.name.c_str(), &entry.status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    if (Descriptor folder =
            S_ISDIR(entry.status.st_mode) ? openFolder(here.get(), entry.name) : Descriptor()) {
      if ((entry.status.st_mode & S_IXUSR) == 0)
        fchmod(folder.get(), 0700);
      entry.unvisited = namesIn(folder.get());
      here = std::move(folder);
      levels.push_back(std::move(entry));
    } else if (!visit(here.get(), entry.name, entry.status)) {
      return false;
    }
  }
  return true;
}

void removeTree(int parent, const std::string& name) {
  walkTree(parent, name, [](int folder, const std::string& entry, const struct stat& status) {
    const auto remove = [&] {
      return unlinkat(folder, entry.c_str(), S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0) == 0 ||
             errno == ENOENT;
    };
    if (!remove() && !(errno == EACCES && fchmod(folder, 0700) == 0 && remove()))
      failSystem("remove", entry);
    return true;
  });
}

} // namespace ral
