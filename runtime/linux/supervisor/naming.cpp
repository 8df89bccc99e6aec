#include "runtime/linux/supervisor/naming.h"

#include "runtime/linux/supervisor/git/git_name.h"
#include "runtime/linux/supervisor/walk.h"

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

namespace ral {
namespace {

bool exists(const Walk& walk) {
  return identityAt(walk.folder().get(), walk.name().c_str()).mode != 0;
}

bool endsInDots(const Walk& walk) {
  return walk.name() == "." || walk.name() == "..";
}

Answer refuseMaking(const Walk& walk) {
  return Answer::failing(exists(walk) ? EEXIST : EACCES);
}

Answer refuseRemoving(const Walk& walk) {
  return Answer::failing(exists(walk) ? EACCES : errno);
}

long rename(const Descriptor& from, const char* source, const Walk& to, unsigned flags) {
  return syscall(SYS_renameat2, from.get(), source, to.folder().get(), to.leaf(), flags);
}

long link(const Descriptor& file, const Descriptor& folder, const char* name) {
  return linkat(AT_FDCWD, ProcFiles::entryOf(file).c_str(), folder.get(), name, AT_SYMLINK_FOLLOW);
}

/// Only a file may pass into or out of a pattern's folder, since a folder could hold matches. A
/// rename would move whatever bears the name by then, so the file is held and linked instead.
Answer moveAcrossScopes(HardLinks& hardLinks, const Walk& from, const Walk& to,
                        const GitName& gitTarget, unsigned flags) {
  const Descriptor file =
      openAt(from.folder().get(), from.leaf(), O_PATH | O_NOFOLLOW, RESOLVE_NO_SYMLINKS);
  if (!file || faccessat(from.folder().get(), ".", W_OK, 0) != 0)
    return Answer::failing(errno == ELOOP || errno == EROFS ? EXDEV : errno);
  if (!gitTarget.admits(file))
    return Answer::failing(EACCES);
  if ((flags & ~RENAME_NOREPLACE) != 0)
    return Answer::failing(EXDEV);
  const std::string passing = passingName();
  hardLinks.noteLinking(file);
  if (link(file, to.folder(), passing.c_str()) != 0)
    return Answer::failing(errno == EACCES ? EACCES : EXDEV);
  const Answer moved = Answer::of(rename(to.folder(), passing.c_str(), to, flags));
  unlinkat(to.folder().get(), passing.c_str(), 0);
  if (moved.error == 0 && identityAt(from.folder().get(), from.leaf()) == identityAt(file.get()))
    return Answer::of(unlinkat(from.folder().get(), from.leaf(), 0));
  return Answer::failing(moved.error);
}

} // namespace

Answer answerMake(const Request& request) {
  const Call& call = request.call;
  const bool isLink = call.kind == CallKind::MakeSymlink;
  std::optional<std::string> target =
      isLink ? request.caller.text(call.source.address) : std::nullopt;
  if (isLink && (!target || target->empty()))
    return Answer::failing(target ? ENOENT : errno);
  // The kernel's verdict on the type comes before any on the name.
  if (call.kind == CallKind::MakeNode && syscall(SYS_mknodat, -1, "", call.mode, 0) != 0 &&
      errno != ENOENT)
    return Answer::failing(errno);
  Walk walk(request);
  if (!walk.begin(call.name))
    return Answer::failing(errno);
  // Through a link on the way, the excluded name could be made under another.
  const Standing standing = walk.standing();
  if (!standing.mayRename() || (standing.onTheWay && isLink))
    return refuseMaking(walk);
  const GitName git(request, walk);
  if (isLink)
    target = git.bypassingOwnHome(std::move(*target));
  if (isLink ? !git.mayLinkTo(*target)
             : !(call.kind == CallKind::MakeFolder ? git.mayMakeFolder() : git.isFree()))
    return refuseMaking(walk);
  if ((!isLink && !request.adoptUmask()) || !request.stillWaits())
    return Answer::failing(EACCES);
  if (request.station.allowances.awaits(walk.path()))
    return Answer::failing(call.kind == CallKind::MakeFolder
                               ? request.makeAllowance(walk.path(), Make::Folder, call.mode)
                               : EROFS);
  const int folder = walk.folder().get();
  if (isLink) {
    const std::shared_lock lock(request.station.redirection);
    return Answer::of(symlinkat(target->c_str(), folder, walk.leaf()));
  }
  if (call.kind == CallKind::MakeNode)
    return Answer::of(syscall(SYS_mknodat, folder, walk.leaf(), call.mode, call.extra));
  Answer made = Answer::of(mkdirat(folder, walk.leaf(), call.mode));
  if (made.error == EROFS)
    made.error = request.makeAllowance(walk.path(), Make::Folder, call.mode);
  return made;
}

Answer answerLink(const Request& request) {
  const Call& call = request.call;
  if ((call.flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH)) != 0)
    return Answer::failing(EINVAL);
  Walk from(request);
  Walk to(request);
  const Descriptor file = from.hold(call.source, (call.flags & AT_SYMLINK_FOLLOW) != 0
                                                     ? call.flags & AT_EMPTY_PATH
                                                     : call.flags | AT_SYMLINK_NOFOLLOW);
  if (!file || !to.begin(call.name))
    return Answer::failing(errno);
  if (const Standing target = to.standing(); !target.mayRename() || target.onTheWay)
    return refuseMaking(to);
  const GitName gitTarget(request, to);
  if (!gitTarget.admits(file))
    return refuseMaking(to);
  Standing source = from.standing();
  source |= from.standingOf(file);
  // The kernel would never have come to ask whether it may.
  if (source.readOnly && !source.hidden &&
      identityAt(file.get()).device != identityAt(to.folder().get()).device)
    return Answer::failing(exists(to) ? EEXIST : EXDEV);
  if (!source.mayChange() || isGuardedForGit(request, from, file) || !request.stillWaits())
    return Answer::failing(EACCES);
  if (request.station.allowances.awaits(to.path()))
    return Answer::failing(EXDEV);
  refreshDrafted(request, from.path(), file); // That gives it another identity.
  request.station.hardLinks.noteLinking(file);
  const std::shared_lock lock(request.station.redirection);
  return Answer::of(link(file, to.folder(), to.leaf()));
}

Answer answerRename(const Request& request) {
  const Call& call = request.call;
  if (call.flags != 0 && syscall(SYS_renameat2, -1, "", -1, "", call.flags) != 0 && errno == EINVAL)
    return Answer::failing(EINVAL);
  Walk from(request);
  Walk to(request);
  if (!from.begin(call.source))
    return Answer::failing(errno);
  if (!to.begin(call.name)) {
    const int error = errno;
    return Answer::failing(S_ISDIR(identityAt(from.folder().get()).mode) ? error : ENOTDIR);
  }
  if (endsInDots(from) || endsInDots(to)) // The kernel always refuses, in its own words.
    return Answer::of(rename(from.folder(), from.leaf(), to, call.flags));
  const Standing source = from.standing();
  const Standing target = to.standing();
  const GitName gitSource(request, from);
  const GitName gitTarget(request, to);
  if (!source.mayRename() || !target.mayRename() || !gitSource.mayRemove() ||
      !(gitTarget.isFree() || gitTarget.isVetted()) || !request.stillWaits())
    return refuseRemoving(from);
  // What lies on the way to an exclusion could take it along, or bring one. This error makes `mv`
  // copy, name by name.
  if (source.onTheWay || target.onTheWay || request.station.allowances.awaits(to.path()))
    return Answer::failing(exists(from) ? EXDEV : errno);
  const std::shared_lock lock(request.station.redirection);
  if (gitTarget.isVetted())
    return gitTarget.replaceWith(from, call.flags);
  if (source.scope != target.scope || !gitSource.isLike(gitTarget) ||
      ((call.flags & RENAME_EXCHANGE) != 0 && !gitTarget.isLike(gitSource)))
    return moveAcrossScopes(request.station.hardLinks, from, to, gitTarget, call.flags);
  const int error = Answer::of(rename(from.folder(), from.leaf(), to, call.flags)).error;
  return Answer::failing(retryRename(request, from, to, call.flags, error));
}

Answer answerUnlink(const Request& request) {
  const Call& call = request.call;
  if ((call.flags & ~AT_REMOVEDIR) != 0)
    return Answer::failing(EINVAL);
  Walk walk(request);
  if (!walk.begin(call.name))
    return Answer::failing(errno);
  if (!walk.standing().mayRename() || !GitName(request, walk).mayRemove() || !request.stillWaits())
    return refuseRemoving(walk);
  // A folder may then take a link's place.
  const std::shared_lock lock(request.station.redirection);
  return Answer::of(unlinkat(walk.folder().get(), walk.leaf(), static_cast<int>(call.flags)));
}

Answer answerBind(const Request& request) {
  const std::optional<std::string> path = socketPathOf(request.caller, request.call);
  const Descriptor socket = path ? request.caller.file(request.call.name.folder) : Descriptor();
  int family = 0;
  socklen_t size = sizeof family;
  if (getsockopt(socket.get(), SOL_SOCKET, SO_DOMAIN, &family, &size) != 0 || family != AF_UNIX)
    return Answer::proceeding();

  // The socket must know itself by the caller's own spelling, so the kernel walks that again.
  const std::unique_lock lock(request.station.redirection);
  const Descriptor directory = request.caller.file(AT_FDCWD);
  Walk walk(request);
  if (!directory || !walk.begin(Descriptor(fcntl(directory.get(), F_DUPFD_CLOEXEC, 0)), *path))
    return Answer::failing(errno);
  const Standing standing = walk.standing();
  const GitName git(request, walk);
  if (!standing.mayRename() || !git.isFree() || !request.adoptUmask() || !request.stillWaits())
    return Answer::failing(EACCES);
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::string spelling = walk.crossedProc() ? walk.leaf() : *path;
  const std::size_t length = spelling.copy(address.sun_path, sizeof address.sun_path);
  if (fchdir((walk.crossedProc() ? walk.folder() : directory).get()) != 0)
    return Answer::failing(errno);
  Answer bound = Answer::of(bind(socket.get(), reinterpret_cast<const sockaddr*>(&address),
                                 offsetof(sockaddr_un, sun_path) + length));
  request.station.proc.enterOwnFiles();
  return bound;
}

std::optional<std::string> socketPathOf(const Caller& caller, const Call& call) {
  sockaddr_un address{};
  const auto size = static_cast<std::uint32_t>(call.extra);
  if (size > sizeof address || !caller.read(call.name.address, &address, size) ||
      address.sun_family != AF_UNIX || address.sun_path[0] == '\0')
    return std::nullopt;
  return std::string(address.sun_path, strnlen(address.sun_path, sizeof address.sun_path));
}

} // namespace ral
