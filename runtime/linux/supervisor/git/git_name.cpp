#include "runtime/linux/supervisor/git/git_name.h"

#include "ir/policy/git/unnamed.h"
#include "ir/policy/git/vetting.h"
#include "runtime/linux/supervisor/loose_spelling.h"
#include "runtime/linux/supervisor/real_path.h"

#include <cstdio>
#include <linux/openat2.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

/// A worktree's `commondir` leads two folders up, so its record must stay that far down.
bool isRecord(const Path& path) {
  return looseSpelling(path.name()) == "worktrees" ||
         looseSpelling(path.parent().name()) == "worktrees";
}

/// A submodule's `core.worktree` is relative, and a launch looks for it under `modules`.
bool mayHoldSubmodule(const Path& path) {
  return (loosePath(path).text() + '/').find("/modules/") != std::string::npos &&
         !path.name().ends_with(".lock");
}

bool namesOwnHome(std::string_view target) {
  return looseSpelling(target).find(ownHomeSuffix) != std::string::npos;
}

} // namespace

GitName::GitName(const Request& request, const Walk& walk)
    : request_(request), walk_(walk), place_(request.station.git.placeOf(walk.path())) {
  if (place_.zone == GitZone::Unguarded)
    return;
  const std::string_view name = walk.path().name();
  const bool unnamed = place_.zone == GitZone::Tree || place_.zone == GitZone::References;
  if (isPassingName(looseSpelling(name)) || (unnamed && servesUnnamedRepository()) ||
      (name == "gitdir" && request.station.git.isOthersRecord(walk.path())))
    place_.role = GitRole::Frozen;
}

bool GitName::noting(bool allowed) const {
  if (!allowed)
    request_.guarded = walk_.path();
  return allowed;
}

bool GitName::leadsToWorkTree() const {
  const std::vector<Path>& trees = request_.station.supervision.gitWorkTrees;
  if (trees.empty() || place_.zone != GitZone::Tree)
    return false;
  const Path loose = loosePath(walk_.path());
  return std::ranges::any_of(trees, [&](const Path& tree) {
    return walk_.path().contains(tree) ||
           (loose.contains(loosePath(tree)) && foldsCase(walk_.path()));
  });
}

const std::string* GitName::templateHook(bool isLink) const {
  const Path& path = walk_.path();
  for (const TemplateHook& hook : request_.station.supervision.templateHooks)
    if (place_.zone == GitZone::Frozen && path.parent().name() == "hooks" &&
        hook.name == path.name() && hook.isLink == isLink && !has("../config") && !has(hook.name))
      return &hook.text;
  return nullptr;
}

bool GitName::has(const std::string& relative) const {
  return identityAt(walk_.folder().get(), relative.c_str()).mode != 0;
}

/// Git takes any folder with `HEAD` and either `refs` or `commondir` for a repository. Outside
/// those that are named as one, no such pair can be completed, and one that the host made stays as
/// it is.
bool GitName::servesUnnamedRepository() {
  const NameProbe probe = [this](const std::string& relative) { return has(relative); };
  const Path path = loosePath(walk_.path());
  const bool isHead =
      path.name() == "head" && (walk_.path().name() == "HEAD" || foldsCase(walk_.path()));
  if (isHead || path.name() == "refs" || path.name() == "commondir") {
    // The other half could be made at this moment, even by another launch.
    lock_ = openAt(walk_.folder().get(), ".", O_RDONLY | O_DIRECTORY);
    if (!lock_ || (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        completesUnnamedRepository(isHead ? "HEAD" : path.name(), probe))
      return true;
  }
  return isObeyedInUnnamedRepository(path, probe);
}

bool GitName::mayMakeFolder() const {
  if (place_.zone == GitZone::Repository && !has(walk_.name()))
    request_.station.git.noteMaking(walk_.path());
  return !isFrozen();
}

std::string GitName::bypassingOwnHome(std::string target) const {
  if (place_.zone == GitZone::Tree && namesOwnHome(target))
    if (const Descriptor file =
            openAt(walk_.folder().get(), target.c_str(), O_PATH, RESOLVE_NO_MAGICLINKS))
      if (std::string real = request_.station.proc.pathOf(file); !real.empty())
        return real;
  return target;
}

/// Git writes through a link in a repository. `git init` makes one to `testing`, to see if it can.
bool GitName::mayLinkTo(std::string_view target) const {
  if (const std::string* original = templateHook(true); original && *original == target)
    return true;
  if (place_.zone == GitZone::Unguarded || !isFree())
    return isFree();
  return noting(place_.zone == GitZone::Tree ? !namesOwnHome(target) && !leadsToWorkTree()
                                             : target == "testing");
}

bool GitName::admits(const Descriptor& file) const {
  if (place_.zone == GitZone::Unguarded || !S_ISLNK(identityAt(file.get()).mode))
    return isFree();
  const std::string target = readLinkAt(file.get(), "");
  return !target.empty() && mayLinkTo(target);
}

bool GitName::mayRemove() const {
  if (place_.role == GitRole::Frozen ||
      (place_.atRoot && (place_.role == GitRole::GitFile || place_.role == GitRole::Settings)))
    return noting(false);
  return noting(place_.zone < GitZone::Repository || walk_.path().name().ends_with(".lock") ||
                !request_.station.git.isOthersRecord(walk_.path()));
}

bool GitName::isLike(const GitName& other) const {
  return place_.role == GitRole::Free && place_.zone == other.place_.zone &&
         place_.within == other.place_.within && !other.leadsToWorkTree() &&
         (place_.zone != GitZone::Repository ||
          !(isRecord(walk_.path()) || isRecord(other.walk_.path()) ||
            mayHoldSubmodule(walk_.path())));
}

VettedName GitName::vettedName() const {
  return {place_.role,
          Descriptor(check(fcntl(walk_.folder().get(), F_DUPFD_CLOEXEC, 0), "hold a folder")),
          walk_.path(), templateHook(false)};
}

Answer GitName::openForWriting(std::uint64_t flags, mode_t mode) const {
  struct stat status{};
  const bool exists =
      fstatat(walk_.folder().get(), walk_.name().c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
  if (!exists && (flags & O_CREAT) == 0)
    return Answer::failing(errno);
  if (exists && (flags & O_CREAT) != 0 && (flags & O_EXCL) != 0)
    return Answer::failing(EEXIST);
  if (S_ISDIR(status.st_mode) || walk_.wantsFolder())
    return Answer::failing(EISDIR);
  // A draft's refusal comes too late to be an error, so there is none where Git itself needs none.
  const bool replaces =
      S_ISREG(status.st_mode) && (flags & O_TRUNC) != 0 && place_.role != GitRole::Settings;
  if (!(isVetted() || templateHook(false)) || (exists && !replaces) ||
      (place_.atRoot && (exists || place_.role != GitRole::GitFile)))
    return Answer::failing(EACCES);
  if (faccessat(walk_.folder().get(), ".", W_OK, 0) != 0)
    return Answer::failing(errno);
  mode = exists ? status.st_mode : mode & ~request_.caller.umask().value_or(077);
  Descriptor draft =
      request_.station.git.files().openDraft(vettedName(), static_cast<int>(flags), mode);
  const int error = draft ? 0 : errno;
  return {false, error, std::move(draft)};
}

Answer GitName::replaceWith(const Walk& from, unsigned flags) const {
  const Descriptor source =
      openAt(from.folder().get(), from.leaf(), O_PATH | O_NOFOLLOW, RESOLVE_NO_SYMLINKS);
  if (!source)
    return Answer::failing(errno);
  // With this error `mv` copies a folder, name by name.
  if (S_ISDIR(identityAt(source.get()).mode))
    return Answer::failing(EXDEV);
  if (!S_ISREG(identityAt(source.get()).mode) || (flags & ~RENAME_NOREPLACE) != 0 ||
      (place_.atRoot && place_.role == GitRole::GitFile))
    return Answer::failing(EACCES);
  if (from.path() == walk_.path())
    return Answer::of(0);
  const int error = request_.station.git.files().replace(vettedName(), source, flags);
  return error != 0 ? Answer::failing(error)
                    : Answer::of(unlinkat(from.folder().get(), from.leaf(), 0));
}

int errorInChangingStatus(const Request& request, const Walk& walk, const Descriptor& file,
                          std::string_view attribute) {
  const Station& station = request.station;
  if (station.supervision.gitRoots.empty())
    return 0;
  const Path path =
      walk.file() ? Path::parse(station.proc.pathOf(file)).value_or(Path()) : walk.path();
  const GitRole role = station.git.placeOf(path).role;
  // The next launch must be able to read what the user's settings name.
  const bool isFolder = S_ISDIR(identityAt(file.get()).mode);
  const bool isRead = isFolder ? station.git.placeOf(path / "any").zone >= GitZone::Repository
                               : role == GitRole::Settings;
  const mode_t needed = isFolder ? S_IRUSR | S_IXUSR : S_IRUSR;
  if ((walk.file() ? role == GitRole::Frozen : GitName(request, walk).isFrozen()) ||
      (isRead && request.call.kind == CallKind::ChangeMode &&
       (request.call.mode & needed) != needed)) {
    request.guarded = path;
    return EACCES;
  }
  // An access list sets the mode too. With this error `cp -a` uses `chmod`.
  return isRead && attribute == "system.posix_acl_access" ? ENOTSUP : 0;
}

bool isGuardedForGit(const Request& request, const Walk& walk, const Descriptor& file) {
  if (!walk.file())
    return !GitName(request, walk).isFree();
  struct stat status{};
  if (request.station.supervision.gitRoots.empty() ||
      (fstat(file.get(), &status) == 0 && status.st_nlink == 0))
    return false;
  const std::optional<Path> path = realPathOf(file, request.station.proc);
  Walk named(request);
  if (!path || !named.begin(AT_FDCWD, path->text()))
    return true;
  named.standing();
  return identityAt(named.folder().get(), named.leaf()) != identityAt(file.get()) ||
         !GitName(request, named).isFree();
}

} // namespace ral
