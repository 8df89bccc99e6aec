#include "runtime/linux/supervisor/real_path.h"

#include <climits>
#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

std::optional<std::string> nameIn(const Descriptor& folder, const Descriptor& child) {
  const FileIdentity wanted = identityAt(child.get());
  alignas(dirent64) char entries[8192];
  for (ssize_t size = 0; (size = getdents64(folder.get(), entries, sizeof entries)) > 0;) {
    for (const char* at = entries; at < entries + size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(at);
      if (identityAt(folder.get(), entry->d_name) == wanted)
        return entry->d_name;
      at += entry->d_reclen;
    }
  }
  return std::nullopt;
}

/// The kernel spells no path longer than a page, so the names below that are looked up.
std::optional<Path> deepPathOf(const Descriptor& folder, const ProcFiles& proc) {
  std::string below;
  for (Descriptor child = openAt(folder.get(), ".", O_PATH);;) {
    Descriptor parent = openAt(child.get(), "..", O_RDONLY | O_DIRECTORY);
    const std::optional<std::string> name = parent ? nameIn(parent, child) : std::nullopt;
    if (!name)
      return std::nullopt;
    below.insert(0, '/' + *name);
    if (const std::string text = proc.pathOf(parent); !text.empty())
      return Path::parse(text + below);
    child = std::move(parent);
  }
}

std::optional<Path> reportedPathOf(const Descriptor& file, const ProcFiles& proc) {
  const std::string text = proc.pathOf(file);
  if (text.empty() && errno == ENAMETOOLONG)
    return deepPathOf(file, proc);
  // That is also what the kernel says of a file that has left the folder which its mount shows.
  if ((text == "/" || text == "/ (deleted)") && identityAt(file.get()) != identityAt(AT_FDCWD, "/"))
    return std::nullopt;
  return Path::fromNormal(text);
}

/// 0 for no file.
std::uint64_t mountOf(const Descriptor& file) {
  struct statx status{};
  statx(file.get(), "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_MNT_ID, &status);
  return status.stx_mnt_id;
}

/// Whether `mount` is on the way to `path`. Once the host has replaced an allowance, the kernel
/// spells what is still open in the old one as if that were the root.
bool liesOn(std::uint64_t mount, const Path& path) {
  for (Path way = path;
       mountOf(openAt(AT_FDCWD, way.c_str(), O_PATH, RESOLVE_NO_SYMLINKS)) != mount;
       way = way.parent())
    if (way.isRoot())
      return false;
  return true;
}

} // namespace

std::optional<Path> realPathOf(const Descriptor& file, const ProcFiles& proc) {
  const std::optional<Path> path = reportedPathOf(file, proc);
  const std::uint64_t mount = mountOf(file);
  return path && mount != 0 && liesOn(mount, *path) ? path : std::nullopt;
}

std::optional<Path> realPathOfFolder(const Descriptor& folder, const ProcFiles& proc) {
  if (fchdir(folder.get()) != 0)
    return realPathOf(folder, proc);
  char text[PATH_MAX];
  // Not the C library's, which would climb the tree for a long path.
  const bool told = syscall(SYS_getcwd, text, sizeof text) > 0;
  proc.enterOwnFiles();
  // Of a folder that is out of the root's sight, the kernel says "(unreachable)".
  return told && text[0] == '/' ? Path::fromNormal(text) : realPathOf(folder, proc);
}

std::optional<Path> beforeRemoval(const Path& path) {
  constexpr std::string_view mark = " (deleted)";
  const std::string& text = path.text();
  return text.ends_with(mark) ? Path::parse(text.substr(0, text.size() - mark.size()))
                              : std::nullopt;
}

} // namespace ral
