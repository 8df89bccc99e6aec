#include "runtime/linux/supervisor/opening.h"

#include "runtime/linux/supervisor/git/git_name.h"
#include "runtime/linux/supervisor/special_files.h"
#include "runtime/linux/supervisor/walk.h"
#include "runtime/linux/system/capabilities.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::uint64_t knownFlags = 037777703; // `open` ignores the others; `openat2` does not.
constexpr std::uint64_t unnamed = O_TMPFILE & ~O_DIRECTORY;
/// Each turn follows a link, or starts again because the name has just changed.
constexpr int mostTurns = 1000;

/// Nothing: look at the last name again.
using Outcome = std::optional<Answer>;

class Opening {
public:
  /// With `forHandle` the caller wants only a handle, so nothing is opened that would notice.
  Opening(const Request& request, open_how how, bool forHandle = false)
      : request_(request), how_(how), forHandle_(forHandle),
        walk_(request, how.resolve & ~RESOLVE_CACHED) {}

  Answer answer() {
    std::optional<std::string> text = request_.caller.text(request_.call.name.address);
    if (!text || text->empty())
      return Answer::failing(text ? ENOENT : errno);
    if (*text == "/dev/null" && mayProceedAt(Path() / *text))
      return Answer::proceeding();
    // The kernel takes a descriptor first, so nothing else may happen, or fail, without one.
    const bool checksFirst = has(O_CREAT | O_TRUNC);
    if (checksFirst && !request_.caller.hasFreeDescriptor())
      return Answer::failing(EMFILE);
    Answer result = walk_.begin(request_.call.name.folder, std::move(*text))
                        ? persist()
                        : Answer::failing(errno);
    if (result.error != 0 && !checksFirst && !request_.caller.hasFreeDescriptor())
      result.error = EMFILE;
    result.closesOnExec = has(O_CLOEXEC);
    return result;
  }

private:
  bool has(std::uint64_t flags) const { return (how_.flags & flags) != 0; }
  bool writes() const { return has(O_ACCMODE | O_TRUNC); }
  bool wouldNotice(unsigned mode) const { return forHandle_ && !S_ISREG(mode) && !S_ISDIR(mode); }
  int access() const {
    return (writes() ? W_OK : 0) | ((how_.flags & O_ACCMODE) == O_WRONLY ? 0 : R_OK);
  }

  /// Landlock then has the last word, since the flags are in a register and ask to write.
  bool mayProceedAt(const Path& path) const {
    const std::uint64_t mode = how_.flags & O_ACCMODE;
    return request_.call.kind == CallKind::Open && (mode == O_WRONLY || mode == O_RDWR) &&
           std::ranges::any_of(request_.station.supervision.freeFolders,
                               [&](const Path& folder) { return folder.contains(path); });
  }

  Answer persist() {
    if ((has(O_CREAT | unnamed) && !request_.adoptUmask()) || !request_.stillWaits())
      return Answer::failing(EACCES);
    for (int turn = 0; turn < mostTurns; ++turn)
      if (Outcome outcome = attempt())
        return std::move(*outcome);
    return Answer::failing(EAGAIN);
  }

  Outcome attempt() {
    if (walk_.file() && S_ISLNK(identityAt(walk_.file().get()).mode)) // A handle on a link.
      return Answer::failing(has(O_DIRECTORY) ? ENOTDIR : ELOOP);
    const Standing standing = walk_.standing();
    if (standing.hidden || walk_.isOutside())
      return Answer::failing(EACCES);
    if (writes() || has(O_CREAT))
      walk_.noteTaking();
    if (walk_.file())
      return writes() && standing.readOnly ? Answer::failing(EACCES) : reopen();
    std::optional<GitName> git;
    if ((writes() || has(O_CREAT)) && !has(unnamed) && !git.emplace(request_, walk_).isFree())
      return standing.mayRename() ? git->openForWriting(how_.flags, how_.mode)
                                  : Answer::failing(EACCES);
    const bool mayCreate = has(O_CREAT) && standing.mayRename();
    if (mayCreate && request_.station.allowances.awaits(walk_.path()))
      return makeAllowance();
    if (mayCreate) {
      Descriptor made = openLeaf(how_.flags | O_EXCL);
      if (!made && errno == EROFS)
        return makeAllowance();
      if (made || errno != EEXIST || has(O_EXCL))
        return resultOf(std::move(made));
    }
    struct statx status{};
    if (statx(walk_.folder().get(), walk_.name().c_str(), AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT,
              STATX_TYPE | STATX_NLINK, &status) != 0) {
      if (errno != ENOENT || !has(O_CREAT))
        return Answer::failing(errno);
      return mayCreate ? Outcome() : Answer::failing(EACCES);
    }
    if (has(O_CREAT) && has(O_EXCL))
      return Answer::failing(EEXIST);
    if (S_ISLNK(status.stx_mode)) {
      if (has(O_NOFOLLOW) && !walk_.wantsFolder())
        return Answer::failing(has(O_DIRECTORY) ? ENOTDIR : ELOOP);
      return walk_.follow(access()) ? Outcome() : Answer::failing(errno);
    }
    if (writes() && (standing.readOnly || standing.keptLink))
      return Answer::failing(EACCES);
    if (writes() && status.stx_nlink > 1 && request_.station.taken.isActive())
      refreshDrafted(request_, walk_.path(),
                     openAt(walk_.folder().get(), walk_.name().c_str(), O_PATH | O_NOFOLLOW));
    return openExisting(status, mayCreate);
  }

  Outcome openExisting(const struct statx& status, bool mayCreate) {
    if (wouldNotice(status.stx_mode))
      return Answer::failing(ENOSYS);
    if (S_ISCHR(status.stx_mode) && mayProceedAt(walk_.path()))
      return Answer::proceeding();
    const bool allowance =
        S_ISREG(status.stx_mode) && (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
    if (S_ISREG(status.stx_mode) && writes() && !request_.station.allowances.refresh(walk_.path()))
      return has(O_CREAT) ? makeAllowance() : Answer::failing(ENOENT);

    const std::uint64_t flags = how_.flags & ~(O_TRUNC | (mayCreate ? 0 : O_CREAT));
    const auto open = [&] { return openLeaf(flags); };
    if (S_ISDIR(status.stx_mode) && has(O_TRUNC) && !has(unnamed))
      return Answer::failing(EISDIR);
    // O_TRUNC asks for the right to write even where there is nothing to cut.
    if (has(O_TRUNC) && !S_ISREG(status.stx_mode) && !has(O_DIRECTORY) && !walk_.wantsFolder() &&
        faccessat(walk_.folder().get(), walk_.leaf(), W_OK, AT_EACCESS) != 0)
      return Answer::failing(errno);
    Descriptor file;
    if (S_ISFIFO(status.stx_mode) && !has(O_NONBLOCK))
      file = openPatiently(request_, open);
    else if (isOwnTerminal(status))
      file = openTerminalOf(request_.caller, flags, open);
    else
      file = walk_.procOwner() == ProcOwner::Caller ? inspecting(open) : open();
    if (!file)
      return errno == ELOOP ? Outcome() : Answer::failing(errno);

    const Standing now = walk_.standingOf(file);
    if (now.hidden || (writes() && now.readOnly))
      return Answer::failing(EACCES);
    if (!writes())
      return resultOf(std::move(file));
    if (!allowance && request_.station.hardLinks.hasForeignNames(file))
      return separate(file);
    return has(O_TRUNC) && !truncate(file) ? Answer::failing(errno) : resultOf(std::move(file));
  }

  Outcome separate(const Descriptor& file) const {
    if (!mayAccess(ProcFiles::entryOf(file), W_OK))
      return Answer::failing(errno);
    const int error = HardLinks::separate(file, walk_.folder(), walk_.name(), !has(O_TRUNC));
    return error == 0 ? Outcome() : Answer::failing(error);
  }

  bool truncate(const Descriptor& file) const {
    if (has(unnamed) || !S_ISREG(identityAt(file.get()).mode))
      return true;
    const std::uint64_t mode = how_.flags & O_ACCMODE;
    return (mode == O_WRONLY || mode == O_RDWR
                ? ftruncate(file.get(), 0)
                : ::truncate(ProcFiles::entryOf(file).c_str(), 0)) == 0;
  }

  Outcome makeAllowance() {
    const int error = request_.makeAllowance(walk_.path(), Make::File, how_.mode);
    if (error != 0 && (error != EEXIST || has(O_EXCL)))
      return Answer::failing(error);
    how_.flags &= ~(O_CREAT | O_EXCL);
    return std::nullopt;
  }

  /// Opens again what one of the caller's descriptors is open on.
  Answer reopen() const {
    const std::string entry = ProcFiles::entryOf(walk_.file());
    const auto open = [&] {
      return Descriptor(
          ::open(entry.c_str(), static_cast<int>(how_.flags) | O_CLOEXEC | O_NOCTTY, 0));
    };
    const unsigned mode = identityAt(walk_.file().get()).mode;
    if (wouldNotice(mode))
      return Answer::failing(ENOSYS);
    const bool mayBlock = S_ISFIFO(mode) && !has(O_NONBLOCK);
    return resultOf(mayBlock ? openPatiently(request_, open) : open());
  }

  Descriptor openLeaf(std::uint64_t flags) const {
    const open_how how{flags | O_CLOEXEC | O_NOCTTY,
                       (flags & (O_CREAT | unnamed)) != 0 ? how_.mode : 0,
                       RESOLVE_NO_SYMLINKS | (how_.resolve & RESOLVE_NO_XDEV)};
    return Descriptor(syscall(SYS_openat2, walk_.folder().get(), walk_.leaf(), &how, sizeof how));
  }

  static Answer resultOf(Descriptor file) {
    const int error = file ? 0 : errno;
    return {false, error, std::move(file)};
  }

  const Request& request_;
  open_how how_;
  bool forHandle_;
  Walk walk_;
};

/// The kernel's verdict on the flags alone, which comes before any other.
int errorInFlags(const void* how, std::size_t size) {
  const Descriptor file(syscall(SYS_openat2, -1, "", how, size));
  return errno == ENOENT || errno == EBADF ? 0 : errno;
}

Answer answerOpenHow(const Request& request) {
  char bytes[4096];
  const std::size_t size = request.call.mode;
  if (size < sizeof(open_how) || size > sizeof bytes)
    return Answer::failing(size > sizeof bytes ? E2BIG : EINVAL);
  if (!request.caller.read(request.call.extra, bytes, size))
    return Answer::failing(errno);
  if (const int error = errorInFlags(bytes, size))
    return Answer::failing(error);
  open_how how{};
  std::memcpy(&how, bytes, sizeof how);
  // Its flags are in memory, so what Landlock cannot refuse may yet be asked of the kernel.
  const Supervision& supervision = request.station.supervision;
  if (supervision.level == Supervision::Level::Writes && request.station.landlockStopsTruncation &&
      (how.flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == 0)
    return Answer::proceeding();
  if ((how.flags & O_PATH) == 0)
    return Opening(request, how).answer();
  // The kernel hands over no mere handle. A file open for reading serves as one; failing that, the
  // caller does as it would on an older kernel.
  how.flags = (how.flags & ~O_PATH) | O_NONBLOCK;
  Answer answer = Opening(request, how, true).answer();
  const bool onlyHandle =
      answer.error == EACCES || (answer.error == ELOOP && (how.flags & O_NOFOLLOW) != 0);
  return onlyHandle ? Answer::failing(ENOSYS) : std::move(answer);
}

} // namespace

Answer answerOpen(const Request& request) {
  const Call& call = request.call;
  if (call.kind == CallKind::OpenHow)
    return answerOpenHow(request);
  const bool onlyReads = (call.flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == 0;
  if ((call.flags & O_PATH) != 0 ||
      (onlyReads && request.station.supervision.level == Supervision::Level::Writes))
    return Answer::proceeding();
  const bool makes = (call.flags & (O_CREAT | unnamed)) != 0;
  const open_how how{call.flags & knownFlags, makes ? call.mode & 07777 : 0, 0};
  if (makes && (call.flags & (O_DIRECTORY | unnamed)) != 0)
    if (const int error = errorInFlags(&how, sizeof how))
      return Answer::failing(error);
  return Opening(request, how).answer();
}

} // namespace ral
