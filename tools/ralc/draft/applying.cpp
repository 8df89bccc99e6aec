#include "tools/ralc/draft/applying.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "tools/ralc/draft/progress.h"

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <linux/limits.h>
#include <map>
#include <sys/sendfile.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace ral::drafts {
namespace {

/// With more changes than this, syncing whole volumes takes less time than syncing each.
constexpr std::size_t mostSyncedSingly = 200;
constexpr int listing = O_RDONLY | O_DIRECTORY;

/// Keeps the holes. False, with `errno`, on failure.
bool copyContents(int from, int to, off_t size) {
  for (off_t at = 0; at < size;) {
    if ((at = lseek(from, at, SEEK_DATA)) < 0)
      return errno == ENXIO && ftruncate(to, size) == 0;
    const off_t end = lseek(from, at, SEEK_HOLE);
    if (end < 0 || lseek(to, at, SEEK_SET) < 0)
      return false;
    while (at < end) {
      // The first can share the blocks; the second works between any two volumes.
      ssize_t count = copy_file_range(from, &at, to, nullptr, end - at, 0);
      if (count <= 0)
        count = sendfile(to, from, &at, end - at);
      if (count <= 0)
        return false;
    }
  }
  return true;
}

/// The user's own, and the access lists. Labels are left to the host.
bool copyAttributes(int from, int to) {
  static std::array<char, XATTR_LIST_MAX> names;
  static std::array<char, XATTR_SIZE_MAX> value;
  const ssize_t length = std::max<ssize_t>(flistxattr(from, names.data(), names.size()), 0);
  return std::ranges::all_of(
      split({names.data(), static_cast<std::size_t>(length)}, '\0'), [&](std::string_view view) {
        const std::string name(view);
        if (name.starts_with(overlayAttributes) ||
            !(name.starts_with("user.") || name.starts_with("system.posix_acl_")))
          return true;
        const ssize_t size = fgetxattr(from, name.c_str(), value.data(), value.size());
        return size >= 0 &&
               (fsetxattr(to, name.c_str(), value.data(), size, 0) == 0 || errno == ENOTSUP);
      });
}

/// Some volumes cannot sync a folder.
void sync(const Descriptor& file, const Path& path, int (*call)(int) = fsync) {
  if (call(file.get()) != 0 && errno != EINVAL)
    failSystem("write", path.text());
}

class HostWriter {
public:
  HostWriter(const StoredDraft& draft, std::size_t count, bool overwrites)
      : passing_(draft.passingName()), syncsSingly_(count <= mostSyncedSingly),
        overwrites_(overwrites), progress_("applying", count) {}

  /// What is new comes first, and removals last: Git, for one, then never lacks an object.
  void apply(const std::vector<Change>& changes) {
    syncVolumes(changes, &HeldPlace::draft);
    const auto inReverse = [&](auto act) { std::for_each(changes.rbegin(), changes.rend(), act); };
    std::vector<const Change*> inTheWay, removals;
    const Change* displacing = nullptr;
    for (const Change& change : changes) {
      if (change.displaces())
        displacing = &change;
      if (change.displaces() || change.removes())
        (displacing != nullptr && displacing->path.contains(change.path) ? inTheWay : removals)
            .push_back(&change);
    }
    removeAll(inTheWay);
    for (const Change& change : changes)
      if (change.draft.isFolder() && !change.host.isFolder())
        makeFolder(change);
    for (const bool isNew : {true, false})
      for (const Change& change : changes)
        if (!change.removes() && !change.draft.isFolder() && change.adds() == isNew)
          put(change);
    removeAll(removals);
    inReverse([&](const Change& change) {
      if (change.draft.isFolder())
        finishFolder(change);
    });
    for (const auto& [path, place] : touched_)
      if (const Descriptor folder = place->host.find(path, listing))
        sync(folder, path);
    syncVolumes(changes, &HeldPlace::host);
  }

private:
  /// If each file is not synced before it replaces the host's, the draft must outlast a crash.
  void syncVolumes(const std::vector<Change>& changes, Tree HeldPlace::* side) const {
    const HeldPlace* last = nullptr;
    for (const Change& change : changes)
      if (!syncsSingly_ && std::exchange(last, change.place) != change.place)
        sync((last->*side).open((last->*side).top(), listing), last->place.path, syncfs);
  }

  Descriptor enterFolderOf(const Change& change) {
    if (syncsSingly_)
      touched_.emplace(change.path.parent(), change.place);
    return change.place->host.folderOf(change.path);
  }

  void expect(const FileState& expected, const Descriptor& folder, const Path& path) const {
    if (!overwrites_ && !isUnchanged(expected, stateAt(folder.get(), std::string(path.name()))))
      throw Error(printable(path.text()) + " has just changed on the host");
  }

  void removeAll(const std::vector<const Change*>& changes) {
    std::for_each(changes.rbegin(), changes.rend(), [&](const Change* change) {
      const Descriptor folder = enterFolderOf(*change);
      expect(change->host, folder, change->path);
      if (unlinkat(folder.get(), std::string(change->path.name()).c_str(),
                   change->host.isFolder() ? AT_REMOVEDIR : 0) != 0 &&
          errno != ENOENT)
        failSystem("remove", change->path.text());
      if (change->removes())
        progress_.advance();
    });
  }

  void makeFolder(const Change& change) {
    check(mkdirat(enterFolderOf(change).get(), std::string(change.path.name()).c_str(), 0700),
          "make", change.path.text());
  }

  /// The mode comes last, so that a folder which has it is done.
  void finishFolder(const Change& change) {
    const Descriptor folder = change.place->host.open(change.path, listing);
    if (!copyAttributes(change.place->draft.open(change.path, listing).get(), folder.get()) ||
        fchmod(folder.get(), change.draft.mode & 07777) != 0)
      failSystem("set the mode of", change.path.text());
    if (syncsSingly_)
      touched_.emplace(change.path, change.place);
    progress_.advance();
  }

  void put(const Change& change) {
    const Descriptor folder = enterFolderOf(change);
    try {
      if (!makePassingFile(change, folder.get()))
        failSystem("write", change.path.text());
      expect(change.displaces() ? FileState{} : change.host, folder, change.path);
      check(renameat(folder.get(), passing_.c_str(), folder.get(),
                     std::string(change.path.name()).c_str()),
            "write", change.path.text());
    } catch (const Error&) {
      unlinkat(folder.get(), passing_.c_str(), 0);
      throw;
    }
    progress_.advance();
  }

  bool makePassingFile(const Change& change, int folder) {
    const auto& [place, host, draft] = *change.place;
    const char* name = passing_.c_str();
    const mode_t permissions = change.draft.mode & 07777;
    if (S_ISLNK(change.draft.mode))
      return symlinkat(draft.contentsOf(change.path).c_str(), folder, name) == 0;
    if (!S_ISREG(change.draft.mode))
      return mknodat(folder, name, change.draft.mode, 0) == 0;
    if (change.draft.links > 1)
      if (const auto [first, isFirst] = linked_.try_emplace({&host, change.inode}, change.path);
          !isFirst)
        return linkat(host.folderOf(first->second).get(), std::string(first->second.name()).c_str(),
                      folder, name, 0) == 0;

    const Descriptor source = draft.open(change.path, O_RDONLY);
    const Descriptor copy(openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    struct stat status{};
    if (!copy || fstat(source.get(), &status) != 0)
      return false;
    const timespec times[] = {status.st_atim, status.st_mtim}; // Build tools compare them.
    return copyContents(source.get(), copy.get(), status.st_size) &&
           copyAttributes(source.get(), copy.get()) && fchmod(copy.get(), permissions) == 0 &&
           futimens(copy.get(), times) == 0 && (!syncsSingly_ || fsync(copy.get()) == 0);
  }

  std::string passing_;
  bool syncsSingly_;
  bool overwrites_;
  Progress progress_;
  std::map<Path, const HeldPlace*> touched_;                     ///< Folders to sync.
  std::map<std::pair<const Tree*, std::uint64_t>, Path> linked_; ///< The first name of each file.
};

} // namespace

void applyChanges(const StoredDraft& draft, const std::vector<Change>& changes, bool overwrites) {
  umask(0);
  try {
    HostWriter(draft, changes.size(), overwrites).apply(changes);
  } catch (const Error& error) {
    throw Error(std::string(error.what()) +
                "\n  the draft is whole, and applying it again goes on from here");
  }
}

void tidyUp(const StoredDraft& draft, const Changes& changes) {
  for (const auto& [place, folder] : changes.untidy)
    check(unlinkat(place->host.open(folder, O_PATH).get(), draft.passingName().c_str(), 0),
          "remove", (folder / draft.passingName()).text());
}

} // namespace ral::drafts
