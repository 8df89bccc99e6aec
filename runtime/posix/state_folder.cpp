#include "runtime/posix/state_folder.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/posix/folder_tree.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr const char* aboutName = "about";
constexpr std::time_t day = 86400;
constexpr std::time_t keptFor = 10 * day;

/// What the machine will never allow, as opposed to a failure of the moment.
bool isLasting(int error) {
  constexpr int lasting[] = {EACCES, EPERM, EROFS, ENOENT, ENOTDIR, ELOOP, ENOSPC, EDQUOT, ENOLCK};
  return std::ranges::count(lasting, error) > 0;
}

} // namespace

/// Writes `about` into a folder that has none, unless that is empty.
bool StateFolder::open(const Path& path, const std::string& about) {
  path_ = path;
  struct stat status{};
  while (status.st_nlink == 0) { // It was being removed.
    folder_ = about.empty() ? openFolder(AT_FDCWD, path.text()) : makeFolders(path);
    if (!folder_)
      return false;
    lock_ = Descriptor(openat(
        fd(), aboutName, O_RDWR | O_NOFOLLOW | O_CLOEXEC | (about.empty() ? 0 : O_CREAT), 0600));
    if (!lock_ || flock(lock_.get(), LOCK_SH) != 0 || fstat(lock_.get(), &status) != 0)
      return false;
  }
  if (status.st_uid != geteuid() || !S_ISREG(status.st_mode)) {
    errno = EACCES;
    return false;
  }
  pruned_ = status.st_mtime;
  about_ = readAll(lock_.get(), path.text());
  if (!about_.empty() || about.empty())
    return true;
  // Launches that get here together all write the same.
  about_ = about;
  return pwrite(lock_.get(), about.data(), about.size(), 0) == static_cast<ssize_t>(about.size());
}

std::optional<StateFolder> StateFolder::find(const Path& shelf, const std::string& name,
                                             const std::string& about) {
  for (std::string candidate = name;; candidate += '+') {
    StateFolder folder;
    if (!folder.open(shelf / candidate, about)) {
      if (!isLasting(errno))
        failSystem("open", folder.path_.text());
      return std::nullopt;
    }
    if (folder.about_ == about)
      return folder;
  }
}

StateFolder StateFolder::named(const Path& path, std::string_view format) {
  const auto refuse = [&](const char* reason) {
    throw Error("--state " + printable(path.text()) + reason + "\n  name a new or empty folder");
  };
  const Descriptor listed = makeFolders(path);
  const std::vector<std::string> names = namesIn(check(listed.get(), "use --state", path.text()));
  if (!names.empty() && std::ranges::count(names, aboutName) == 0)
    refuse(" holds other files");
  StateFolder folder;
  if (!folder.open(path, std::string(format)))
    failSystem("use --state", path.text());
  if (!folder.about_.starts_with(format))
    refuse(" holds other files, or those of a later release");
  return folder;
}

std::optional<StateFolder> StateFolder::existing(const Path& path) {
  StateFolder folder;
  return folder.open(path, {}) ? std::optional(std::move(folder)) : std::nullopt;
}

bool StateFolder::takeOver() const {
  // A launch that has just ended may take a moment to let go.
  for (int attempt = 0; attempt < 50; ++attempt, usleep(10'000))
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) == 0)
      return true;
  return false;
}

void StateFolder::empty() const {
  for (const std::string& name : namesIn(fd()))
    if (name != aboutName)
      removeTree(fd(), name);
}

void StateFolder::pruneByAge(const std::string& subfolder, std::time_t now) const {
  if (now - pruned_ < day)
    return;
  futimens(lock_.get(), nullptr);
  // `mv` keeps the other two times, and listing a folder, as this does, counts as reading it.
  const auto isOld = [&](int /*parent*/, const std::string& /*name*/, const struct stat& status) {
    return now - status.st_ctime > keptFor &&
           (!S_ISREG(status.st_mode) || now - status.st_atime > keptFor);
  };
  if (const Descriptor folder = openFolder(fd(), subfolder))
    for (const std::string& name : namesIn(folder.get()))
      if (walkTree(folder.get(), name, isOld))
        removeTree(folder.get(), name);
}

} // namespace ral
