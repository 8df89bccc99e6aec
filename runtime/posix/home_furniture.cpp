#include "runtime/posix/home_furniture.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "runtime/posix/folder_tree.h"

#include <cerrno>
#include <climits>
#include <cstdio>
#include <fcntl.h>
#include <map>
#include <unistd.h>

namespace ral {
namespace {

using Kind = OwnPoint::Kind;

/// A running command may undo each step.
constexpr int mostAttempts = 100;

std::string linkAt(int folder, const std::string& name) {
  char text[PATH_MAX];
  const ssize_t length = readlinkat(folder, name.c_str(), text, sizeof text);
  return {text, static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

/// Nothing unless it is a regular file of at most `limit` bytes.
std::optional<std::string> textAt(int folder, const std::string& name, std::size_t limit) {
  const Descriptor file(
      openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      static_cast<std::size_t>(status.st_size) > limit)
    return std::nullopt;
  return readAll(file.get(), name);
}

void moveAside(int folder, const std::string& name) {
  struct stat status{};
  if (fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0)
    renameat(folder, name.c_str(), folder,
             (name.substr(0, 200) + ".displaced-" + std::to_string(status.st_ino)).c_str());
}

/// Empty if there is none.
Descriptor openParent(int state, const Path& place) {
  Descriptor parent = openFolder(state, ".");
  const Path way = place.parent();
  for (const std::string_view name : way.components())
    parent = openFolder(parent.get(), std::string(name));
  return parent;
}

class Furnisher {
public:
  explicit Furnisher(int state) : state_(state) {}

  void make(const OwnPoint& point) {
    if (point.kind == Kind::Seed) {
      seed(point);
    } else if (point.kind == Kind::Vacant) {
      clearAway(state_, {Kind::Folder, point.place});
      clearAway(state_, {Kind::File, point.place});
      moveAside(openParent(state_, point.place).get(), std::string(point.place.name()));
    } else if (point.kind == Kind::Way || point.kind == Kind::Loose) {
      enter(point.place);
    } else {
      insist(point.place,
             [&](int parent, const std::string& name) { return tryMaking(parent, name, point); });
    }
  }

private:
  /// Repeats `attempt`, each time after dealing with what its `errno` says was in the way.
  template <class Attempt>
  void insist(const Path& place, Attempt attempt) {
    const int parent = enter(place.parent());
    const std::string name(place.name());
    for (int count = 0; !attempt(parent, name); ++count) {
      const bool occupied = errno == EEXIST || errno == ENOTDIR || errno == ELOOP;
      if (count == mostAttempts || (!occupied && errno != EACCES && errno != ENOENT))
        failSystem("make a place in the sandbox's own home for", place.relativeTo(Path()));
      if (errno == EACCES || count > 0)
        fchmod(parent, 0700);
      if (occupied)
        moveAside(parent, name);
    }
  }

  int enter(const Path& place) {
    if (place.isRoot())
      return state_;
    if (const auto known = folders_.find(place); known != folders_.end())
      return known->second.get();
    Descriptor folder;
    insist(place, [&](int parent, const std::string& name) {
      return static_cast<bool>(folder = makeFolder(parent, name));
    });
    return (folders_[place] = std::move(folder)).get();
  }

  static bool tryMaking(int parent, const std::string& name, const OwnPoint& point) {
    if (point.kind == Kind::Link) {
      const std::string text = linkAt(parent, name);
      if (text == point.text)
        return true;
      if (!text.empty())
        unlinkat(parent, name.c_str(), 0);
      return symlinkat(point.text.c_str(), parent, name.c_str()) == 0;
    }
    const bool folder = point.kind == Kind::Folder;
    if (struct stat status{}; fstatat(parent, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) {
      errno = EEXIST;
      return folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode);
    }
    if (folder)
      return mkdirat(parent, name.c_str(), 0700) == 0;
    return static_cast<bool>(
        Descriptor(openat(parent, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)));
  }

  /// `seeds/` has what each was last given, to tell whether the command has changed it since.
  void seed(const OwnPoint& point) {
    const Path record = Path() / "seeds" / storedName(point.place, point.place.text());
    const std::optional<std::string> last = textAt(state_, record.relativeTo(Path()), SIZE_MAX);
    if (last == point.text)
      return;
    const int parent = enter(point.place.parent());
    const std::string name(point.place.name());
    struct stat status{};
    if (fstatat(parent, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        (last && textAt(parent, name, last->size()) == last))
      put(point.place, point.text);
    put(record, point.text);
  }

  void put(const Path& place, const std::string& text) {
    const std::string draft = "seed-" + std::to_string(getpid());
    unlinkat(state_, draft.c_str(), 0);
    const Descriptor file(
        openat(state_, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file || !writeAll(file.get(), text))
      failSystem("write to the sandbox's own home");
    insist(place, [&](int parent, const std::string& name) {
      return renameat(state_, draft.c_str(), parent, name.c_str()) == 0;
    });
  }

  int state_;
  std::map<Path, Descriptor> folders_;
};

} // namespace

std::optional<StateFolder> openOwnHome(const Policy& policy, Resolver& resolver,
                                       const std::optional<Path>& named) {
  checkStateOption(policy, named);
  if (homeKindOf(policy) != HomeField::Kind::Own)
    return std::nullopt;
  if (named)
    return StateFolder::named(*named, homeFormat);
  const std::optional<Path> root = stateRootOf(policy.anchors, resolver.files());
  const StateLabel label = homeLabelOf(policy);
  return root ? StateFolder::find(resolver.resolve(*root / "homes").real, label.name, label.about)
              : std::nullopt;
}

void furnish(int state, const std::vector<OwnPoint>& points) {
  Furnisher furnisher(state);
  for (const OwnPoint& point : points)
    furnisher.make(point);
}

void clearAway(int state, const OwnPoint& point) {
  const Descriptor parent = openParent(state, point.place);
  const std::string name(point.place.name());
  if (point.kind == Kind::Folder)
    unlinkat(parent.get(), name.c_str(), AT_REMOVEDIR);
  else if (point.kind == Kind::Link ? linkAt(parent.get(), name) == point.text
                                    : point.kind == Kind::File && textAt(parent.get(), name, 0))
    unlinkat(parent.get(), name.c_str(), 0);
}

} // namespace ral
