#include "runtime/linux/inside/stream_guard.h"

#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/landlock.h"

#include <algorithm>
#include <cerrno>
#include <linux/magic.h>
#include <linux/major.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>

namespace ral {
namespace {

constexpr std::uint64_t changing = landlock::writeFile | landlock::truncate;

std::uint64_t rightsOf(int stream) {
  const int flags = fcntl(stream, F_GETFL);
  if (flags < 0 || (flags & O_PATH) != 0)
    return 0;
  const int mode = flags & O_ACCMODE;
  return (mode != O_WRONLY ? landlock::readFile : 0) | (mode != O_RDONLY ? changing : 0);
}

bool couldGiveMore(int stream) {
  struct stat status{};
  if (fstat(stream, &status) != 0 || S_ISSOCK(status.st_mode))
    return false;
  // `/dev/null` and its like, which the sandbox shows anyway.
  if (S_ISCHR(status.st_mode) && major(status.st_rdev) == MEM_MAJOR)
    return false;
  struct statfs volume{};
  if (S_ISFIFO(status.st_mode) && fstatfs(stream, &volume) == 0 && volume.f_type == PIPEFS_MAGIC)
    return false;
  return rightsOf(stream) != (landlock::readFile | changing);
}

std::vector<Path> pathsOf(std::span<const int> streams) {
  std::vector<Path> files;
  for (const int stream : streams)
    if (const std::optional<Path> file =
            Path::parse(readLinkAt(AT_FDCWD, "/proc/self/fd/" + std::to_string(stream))))
      files.push_back(*file);
  return files;
}

/// The outermost folder around `tree` that holds none of `files`. A rule there outlasts the host's
/// replacing `tree`, and the mounts keep the rest of that folder read-only.
Path widened(Path tree, const std::vector<Path>& files) {
  const auto inParent = [&](const Path& file) { return tree.parent().contains(file); };
  while (!tree.parent().isRoot() && std::ranges::none_of(files, inParent))
    tree = tree.parent();
  return tree;
}

/// Does without `openat2`, which the supervisor must trap, and cannot answer for a warm sandbox's
/// spawner. A link on the way leads nowhere.
Descriptor handleOn(const Path& path) {
  constexpr int flags = O_PATH | O_NOFOLLOW | O_CLOEXEC;
  Descriptor handle(open("/", flags));
  for (const std::string_view name : path.components())
    if (handle)
      handle = Descriptor(openat(handle.get(), std::string(name).c_str(), flags));
  if (!handle && errno != ENOENT && errno != ENOTDIR && errno != EACCES)
    failSystem("open for Landlock", path.text());
  return handle;
}

} // namespace

std::vector<Path> writableTrees(const Layout& layout) {
  using Kind = Mount::Kind;
  if (layout.mounts.empty() || layout.mounts.front().writable)
    return {};
  if (layout.mounts.front().kind != Kind::Bind)
    return {Path()};
  // A rule on a root that is the host's would cover the streams too.
  std::vector<Path> trees;
  for (const auto* mounts : {&layout.mounts, &layout.creatable})
    for (const Mount& mount : *mounts)
      if (mount.writable || mount.kind == Kind::ScratchTree || mount.kind == Kind::DeviceTree ||
          mount.kind == Kind::Proc)
        trees.push_back(mount.at);
  return trees;
}

Descriptor streamGuard(std::span<const int> streams, const std::vector<Path>& writable) {
  if (writable.empty() || std::ranges::none_of(streams, couldGiveMore))
    return {};
  // Under the first version, any ruleset would forbid moves between folders.
  const int abi = landlockAbi();
  if (abi < 2)
    return {};

  Layout rules;
  rules.handledRights = landlock::readFile | landlock::writeFile | landlock::refer |
                        (abi < 3 ? 0 : landlock::truncate);
  Ruleset ruleset(rules, Ruleset::Scope::Shared);
  const auto allow = [&](const Path& path, std::uint64_t rights) {
    if (const Descriptor handle = handleOn(path); handle && !ruleset.allow(handle.get(), rights))
      failSystem("add a Landlock rule for", path.text());
  };
  const bool ownRoot = writable.front().isRoot();
  allow(Path(), landlock::readFile | landlock::refer | (ownRoot ? changing : 0));
  if (!ownRoot) {
    const std::vector<Path> files = pathsOf(streams);
    for (const Path& tree : writable)
      allow(widened(tree, files), changing);
  }
  for (const int stream : streams)
    // Landlock has no say over a pipe or a socket, and takes no rule for one.
    if (!ruleset.allow(stream, rightsOf(stream)) && errno != EBADFD)
      failSystem("add a Landlock rule for a stream");
  return ruleset.take();
}

} // namespace ral
