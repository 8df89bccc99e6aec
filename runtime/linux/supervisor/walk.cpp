#include "runtime/linux/supervisor/walk.h"

#include "runtime/linux/supervisor/real_path.h"
#include "runtime/linux/system/capabilities.h"
#include "runtime/linux/system/numbers.h"

#include <algorithm>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utility>

namespace ral {
namespace {

constexpr int maxLinks = 40;
constexpr Standing refused{.hidden = true};

bool fail(int error) {
  errno = error;
  return false;
}

} // namespace

bool Walk::isScoped() const {
  return (resolve_ & (RESOLVE_BENEATH | RESOLVE_IN_ROOT)) != 0;
}

bool Walk::begin(NameArgument name) {
  std::optional<std::string> text = request_.caller.text(name.address);
  if (!text || !begin(name.folder, std::move(*text)))
    return false;
  // Of a call with two names, the first must fail before the second is looked at.
  return folder_ || name.folder == AT_FDCWD || S_ISDIR(identityAt(start_.get()).mode) ||
         fail(ENOTDIR);
}

bool Walk::begin(int base, std::string text) {
  if (text.empty())
    return fail(ENOENT);
  if (text.starts_with('/') && (resolve_ & RESOLVE_IN_ROOT) == 0)
    return begin(Descriptor(), std::move(text));
  Descriptor start = request_.caller.file(base);
  return start && begin(std::move(start), std::move(text));
}

bool Walk::begin(Descriptor start, std::string text) {
  start_ = std::move(start);
  text_ = std::move(text);
  return arrive();
}

bool Walk::arrive() {
  const std::size_t last = text_.find_last_not_of('/');
  leaf_ = last == std::string::npos ? 0 : text_.rfind('/', last) + 1;
  if (last == std::string::npos || (resolve_ != 0 && name() == "..")) {
    text_ += "/."; // So that the step is the folder's, which `resolve_` limits.
    leaf_ = text_.size() - 1;
  }
  folder_.close();
  if (leaf_ == 0)
    return true;
  folder_ = openAt(start_.get(), text_.substr(0, leaf_).c_str(), O_PATH | O_DIRECTORY,
                   resolve_ | RESOLVE_NO_SYMLINKS);
  return folder_ || (errno == ELOOP && crossFirstLink());
}

bool Walk::crossFirstLink() {
  for (std::size_t end = 0; (end = text_.find_first_not_of('/', end)) < leaf_;) {
    const std::size_t begin = std::exchange(end, text_.find('/', end));
    Descriptor folder = openAt(start_.get(), (text_.substr(0, begin) + '.').c_str(), O_PATH,
                               resolve_ | RESOLVE_NO_SYMLINKS);
    if (!folder && errno != ELOOP)
      return false;
    const std::string name = text_.substr(begin, end - begin);
    if (struct stat status{};
        fstatat(folder.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        S_ISLNK(status.st_mode)) {
      leaf_ = begin;
      return cross(std::move(folder), name, text_.substr(end), 0);
    }
  }
  return ++links_ <= maxLinks ? arrive() : fail(ELOOP); // The link has just gone.
}

bool Walk::follow(int access) {
  const std::string link = name();
  Descriptor held(fcntl(folder().get(), F_DUPFD_CLOEXEC, 0));
  return held && cross(std::move(held), link, text_.substr(leaf_ + link.size()), access);
}

/// `name` begins at `leaf_`.
bool Walk::cross(Descriptor folder, const std::string& name, const std::string& rest, int access) {
  if (++links_ > maxLinks || (resolve_ & RESOLVE_NO_SYMLINKS) != 0)
    return fail(ELOOP);
  const std::optional<Path> place = realPathOfFolder(folder, request_.station.proc);
  if (!place)
    return fail(EACCES);
  const Path link = *place / name;
  noteCrossing(link, rest);
  std::string target;
  if (isInProc(folder)) {
    crossedProc_ = true;
    procOwner_ = procOwnerOf(link, request_.caller);
    if (procOwner_ != ProcOwner::Nobody)
      return jump(folder, link, rest, access);
    if (name == "self" || name == "thread-self")
      target = std::to_string(request_.caller.process());
    if (name == "thread-self")
      target += "/task/" + std::to_string(request_.caller.thread());
  }
  if (target.empty() && (target = readLinkAt(folder.get(), name)).empty())
    return arrive(); // It has just stopped being a link.
  if (target.starts_with('/')) {
    text_ = target + rest;
  } else if (isScoped()) { // The limits are relative to where the walk began.
    text_ = text_.substr(0, leaf_) + target + rest;
  } else {
    start_ = std::move(folder);
    text_ = target + rest;
  }
  // The kernel limits the name asked for and each link's text, but not the two together.
  text_.erase(
      std::ranges::unique(text_, [](char one, char next) { return one == '/' && next == '/'; })
          .begin(),
      text_.end());
  return arrive();
}

/// A link of `/proc` that stands for an open file, whatever its text says.
bool Walk::jump(const Descriptor& folder, const Path& link, const std::string& rest, int access) {
  if (procOwner_ == ProcOwner::Barred)
    return fail(EACCES);
  if ((resolve_ & RESOLVE_NO_MAGICLINKS) != 0)
    return fail(ELOOP);
  if (isScoped() || (resolve_ & RESOLVE_NO_XDEV) != 0)
    return fail(EXDEV);
  const std::string name(link.name());
  const auto open = [&] { return openAt(folder.get(), name.c_str(), O_PATH); };
  const bool own = procOwner_ == ProcOwner::Caller;
  const int number = own && link.parent().name() == "fd" ? leadingNumber(name) : -1;
  Descriptor target;
  if (number >= 0)
    target = request_.caller.file(number);
  else
    target = own ? inspecting(open) : open();
  struct stat status{};
  if (!target || fstat(target.get(), &status) != 0)
    return fail(errno == EBADF ? ENOENT : errno);
  if (S_ISDIR(status.st_mode) || !rest.empty())
    return begin(std::move(target), '.' + rest);

  granted_ = access != 0 && number >= 0 &&
             (access & ~std::max(request_.caller.accessOf(number, target), 0)) == 0;
  const std::string text = request_.station.proc.pathOf(target);
  if (!granted_ && text.starts_with('/')) {
    if (!S_ISLNK(status.st_mode) && identityAt(AT_FDCWD, text.c_str()) == identityAt(target.get()))
      return begin(Descriptor(), text);
    outside_ = status.st_nlink > 0;
  }
  file_ = std::move(target);
  path_ = Path(); // That was the link's, and says nothing of the file.
  return true;
}

Descriptor Walk::hold(NameArgument name, std::uint32_t flags) {
  std::optional<std::string> text = request_.caller.text(name.address);
  return text ? hold(name.folder, std::move(*text), flags) : Descriptor();
}

Descriptor Walk::hold(int base, std::string text, std::uint32_t flags) {
  const bool itself = text.empty() && (flags & AT_EMPTY_PATH) != 0;
  if (itself ? !(file_ = request_.caller.file(base)) : !begin(base, std::move(text)))
    return {};
  while (!file_) {
    Descriptor held = openAt(folder().get(), leaf(), O_PATH | O_NOFOLLOW, RESOLVE_NO_SYMLINKS);
    const bool follows =
        held ? (flags & AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(identityAt(held.get()).mode)
             : errno == ELOOP;
    if (!follows)
      return held;
    if (!follow())
      return {};
  }
  return Descriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
}

Descriptor Walk::holdOpen(int descriptor) {
  file_ = descriptor < 0 ? Descriptor() : request_.caller.file(descriptor);
  if (const int access = file_ ? request_.caller.accessOf(descriptor, file_) : -1; access >= 0) {
    openForWriting_ = (access & W_OK) != 0;
    return Descriptor(fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
  }
  errno = EBADF;
  return {};
}

/// An exclusion holds its written position, wherever a link there has been made to lead since.
void Walk::noteCrossing(const Path& link, const std::string& rest) {
  const HeldNames& names = request_.station.names;
  Standing through = names.standingOf(link);
  if (rest.find("..") == std::string::npos)
    through |= names.standingOf(link / rest);
  crossed_.hidden |= through.hidden;
  // A link in a folder that may not change can lead to a file that may.
  crossed_.readOnly |= through.readOnly && !names.standingOf(link.parent()).readOnly;
}

void Walk::noteTaking() const {
  Station& station = request_.station;
  if (!station.taken.isActive())
    return;
  if (!file_)
    station.taken.note(folder().get(), name().c_str(), path_);
  else if (const std::optional<Path> path = Path::parse(station.proc.pathOf(file_)))
    station.taken.note(file_.get(), "", *path);
}

Standing Walk::standing() {
  const Standing found = findStanding();
  if (request_.call.kind > CallKind::OpenHow && request_.call.kind < CallKind::Execute)
    noteTaking();
  return found;
}

Standing Walk::findStanding() {
  if (file_)
    return granted_ ? Standing{} : standingOf(file_) |= crossed_;
  const Station& station = request_.station;
  const std::optional<Path> place = realPathOfFolder(folder(), station.proc);
  if (!place) // Nothing can be done in what is no folder, and the kernel will say so.
    return S_ISDIR(identityAt(folder().get()).mode) ? refused : Standing{};
  path_ = *place / leaf();
  procOwner_ = isInProc(folder()) ? procOwnerOf(path_, request_.caller) : ProcOwner::Nobody;
  if (procOwner_ == ProcOwner::Barred)
    return refused;
  Standing standing = station.names.standingOf(path_) |= crossed_;
  // Not `hidden` yet: a name that is absent, or a link, is nothing to withhold.
  if (procOwner_ == ProcOwner::Nobody)
    standing.readOnly |= reachOf(path_, folder()).readOnly;
  // The host may have moved the folder since it was found.
  if (leaf_ == 0 || isScoped() || text_ == path_.text())
    return standing;
  const std::string way = (Path() / text_).text();
  const bool absolute = text_.starts_with('/');
  if (absolute ? path_.text() == way : path_.text().ends_with(way))
    return standing;
  const std::optional<Path> base = absolute ? Path() : realPathOfFolder(start_, station.proc);
  return base ? standing |= station.names.standingOf(*base / text_) : refused;
}

Standing Walk::reachOf(const Path& path, const Descriptor& held) const {
  const HeldNames& names = request_.station.names;
  const Call& call = request_.call;
  Standing standing = names.reachOf(path);
  if (call.kind == CallKind::Open && (call.flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == 0)
    return standing;
  // A writable mount there is an allowance that the host has renamed. In a read-only one the kernel
  // has its own error.
  struct statfs volume{};
  standing.readOnly |= names.isShownReadOnly(path) &&
                       (fstatfs(held.get(), &volume) != 0 || (volume.f_flags & ST_RDONLY) == 0);
  return standing;
}

Standing Walk::standingOf(const Descriptor& held) const {
  const Station& station = request_.station;
  const std::string text = station.proc.pathOf(held);
  if (text == path_.text() && !path_.isRoot())
    return reachOf(path_, held);
  // Too deep to have a path: only a folder can be traced, but the walk or an open may have judged
  // it.
  if (text.empty() && !path_.isRoot())
    return reachOf(path_, held);
  if (text.empty() ? openForWriting_
                   : !text.starts_with('/') || text.starts_with("/memfd:")) // A pipe or the like.
    return {};
  const std::optional<Path> path = realPathOf(held, station.proc);
  if (!path)
    return refused;
  Standing standing = station.names.standingOf(*path) |= reachOf(*path, held);
  if (const std::optional<Path> earlier = beforeRemoval(*path))
    standing |= station.names.standingOf(*earlier);
  return standing;
}

} // namespace ral
