#include "runtime/linux/supervisor/drafting.h"

#include "ir/base/error.h"
#include "runtime/linux/supervisor/walk.h"
#include "runtime/linux/system/draft_format.h"
#include "runtime/posix/folder_tree.h"

#include <cstdio>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

/// Noting a name again does no harm, since the first record counts.
constexpr std::size_t mostRemembered = 1U << 16U;
/// Each level takes a part of a small stack, and two descriptors.
constexpr int deepestMove = 128;

/// Applying a move removes each name and makes another, which the policy must then permit.
bool isPlain(Station& station, const Path& path) {
  const GitPlace place = station.git.placeOf(path);
  return station.names.standingOf(path).mayRename() &&
         (place.role == GitRole::Free || place.role == GitRole::GitFile) &&
         (place.zone != GitZone::Tree || path.name() != "HEAD");
}

/// Makes `twin` in `into` the like of what is at `path`, in `from`. Throws an `Error`.
void makeTwin(Station& station, int from, const Path& path, int into, const std::string& twin,
              int depth) {
  const std::string name(path.name());
  struct stat status{};
  check(fstatat(from, name.c_str(), &status, AT_SYMLINK_NOFOLLOW), "move");
  errno = EXDEV;
  if (depth > deepestMove || !isPlain(station, path))
    failSystem("move");
  station.taken.note(from, name.c_str(), path);
  if (!S_ISDIR(status.st_mode)) {
    check(linkat(from, name.c_str(), into, twin.c_str(), 0), "move");
    return;
  }
  const Descriptor source = openAt(from, name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  const Descriptor copy = makeFolder(into, twin);
  check(fchmod(copy.get(), 0700), "move");
  for (const std::string& entry : namesIn(source.get()))
    makeTwin(station, source.get(), path / entry, copy.get(), entry, depth + 1);
  const timespec times[] = {status.st_atim, status.st_mtim};
  futimens(copy.get(), times);
  check(fchmod(copy.get(), status.st_mode & 07777), "move");
}

/// Leaves a file that has been made there meanwhile, and so has no twin.
bool removeTwinned(int folder, const std::string& name, const struct stat& status) {
  const auto remove = [&] {
    return unlinkat(folder, name.c_str(), S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0) == 0;
  };
  if ((S_ISDIR(status.st_mode) || status.st_nlink > 1) && !remove() && errno == EACCES &&
      fchmod(folder, 0700) == 0)
    remove();
  return true;
}

/// The overlay moves no folder of the host's, so all that it holds is linked into a new one.
int moveFolder(const Request& request, const Walk& from, const Walk& to, unsigned flags) {
  const int source = from.folder().get();
  const int target = to.folder().get();
  // The kernel gives this error for a move between mounts before it looks at the names.
  if ((flags & ~RENAME_NOREPLACE) != 0 ||
      (renameat(source, ".", target, ".") != 0 && errno == EXDEV))
    return EXDEV;
  // The guard must take what is put in it meanwhile for what it will be.
  const std::string twin = passingName() + (to.name().ends_with(".git") ? ".git" : "");
  try {
    makeTwin(request.station, source, from.path(), target, twin, 0);
    check(syscall(SYS_renameat2, target, twin.c_str(), target, to.leaf(), flags), "move");
  } catch (const Error&) {
    const int error = errno;
    removeTree(target, twin);
    const bool isFinal = error == ENOTEMPTY || error == EEXIST || error == ENOSPC;
    return isFinal ? error : EXDEV;
  }
  walkTree(source, from.name(), removeTwinned);
  return 0;
}

} // namespace

bool TakenNames::isDrafted(const Path& path) const {
  return std::ranges::any_of(places_, [&](const Path& place) { return place.contains(path); });
}

void TakenNames::note(int folder, const char* name, const Path& path) {
  if (!isDrafted(path))
    return;
  // Held to the end, so that no other thread changes the name before it is recorded.
  const std::scoped_lock lock(mutex_);
  if (noted_.size() == mostRemembered)
    noted_.clear();
  if (!noted_.insert(path).second)
    return;
  struct stat status{};
  if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) == 0 || errno == ENOENT)
    writeAll(record_, takenRecord(path, FileState::of(status)));
  else
    noted_.erase(path);
}

void refreshDrafted(const Request& request, const Path& path, const Descriptor& file) {
  if (struct stat status{}; request.station.taken.isDrafted(path) &&
                            fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode))
    chmod(ProcFiles::entryOf(file).c_str(), status.st_mode & 07777);
}

int retryRename(const Request& request, const Walk& from, const Walk& to, unsigned flags,
                int error) {
  if ((error != EXDEV && error != ESTALE) || !request.station.taken.isDrafted(from.path()))
    return error;
  if (error == EXDEV)
    return moveFolder(request, from, to, flags);
  // From one name of a file to another, which is to do nothing.
  const auto birthOf = [](const Walk& walk) {
    return identityAt(walk.folder().get(), walk.leaf()).birth;
  };
  return birthOf(from) != 0 && birthOf(from) == birthOf(to) ? 0 : error;
}

} // namespace ral
