#include "runtime/linux/supervisor/changing.h"

#include "runtime/linux/supervisor/git/git_name.h"
#include "runtime/linux/supervisor/walk.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <linux/limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace ral {
namespace {

using enum CallKind;

/// What a call takes from the caller's memory, besides the file's name.
struct Operands {
  std::string attribute;
  std::string value;
  std::optional<std::array<timespec, 2>> times; ///< Nothing means now.
};

std::optional<std::array<timespec, 2>> readTimes(const Request& request) {
  const TimeUnit unit = request.call.timeUnit;
  std::array<timespec, 2> times{};
  if (!request.caller.read(request.call.extra, times.data(),
                           unit == TimeUnit::Second ? 2 * sizeof(time_t) : sizeof times))
    return std::nullopt;
  if (unit == TimeUnit::Second)
    times = {timespec{times[0].tv_sec, 0}, timespec{times[0].tv_nsec, 0}};
  if (unit == TimeUnit::Microsecond)
    for (timespec& time : times) // The kernel refuses -1.
      time.tv_nsec = time.tv_nsec >= 0 && time.tv_nsec < 1'000'000 ? time.tv_nsec * 1000 : -1;
  return times;
}

std::optional<Operands> readOperands(const Request& request) {
  const Call& call = request.call;
  Operands operands;
  if (call.kind == SetAttribute || call.kind == RemoveAttribute) {
    const std::optional<std::string> name = request.caller.attributeName(call.source.address);
    if (!name)
      return std::nullopt;
    operands.attribute = *name;
  }
  if (call.kind == SetAttribute && call.mode > XATTR_SIZE_MAX) {
    errno = E2BIG;
    return std::nullopt;
  }
  if (call.kind == ChangeTimes && call.extra != 0 && !(operands.times = readTimes(request)))
    return std::nullopt;
  if (call.kind == SetAttribute)
    operands.value.resize(call.mode);
  if (!operands.value.empty() &&
      !request.caller.read(call.extra, operands.value.data(), operands.value.size()))
    return std::nullopt;
  return operands;
}

long apply(const Call& call, const Operands& operands, const Descriptor& file) {
  const std::string entry = ProcFiles::entryOf(file);
  const auto& [attribute, value, times] = operands;
  switch (call.kind) {
  case Truncate:
    return truncate(entry.c_str(), static_cast<off_t>(call.extra));
  case ChangeMode:
    return chmod(entry.c_str(), call.mode);
  case ChangeTimes:
    return utimensat(AT_FDCWD, entry.c_str(), times ? times->data() : nullptr, 0);
  case ChangeOwner:
    return chown(entry.c_str(), static_cast<uid_t>(call.mode), static_cast<gid_t>(call.extra));
  case SetAttribute:
    return setxattr(entry.c_str(), attribute.c_str(), value.data(), value.size(),
                    static_cast<int>(call.flags & ~call.impliedFlags));
  default:
    return removexattr(entry.c_str(), attribute.c_str());
  }
}

/// Whether the change would show under the file's other names. Times are left to, since Git touches
/// whole packs to keep them fresh.
bool alters(const Call& call, const Descriptor& file) {
  struct stat status{};
  if (call.kind == Truncate)
    return mayAccess(ProcFiles::entryOf(file), W_OK);
  if (call.kind == ChangeTimes || fstat(file.get(), &status) != 0 || status.st_uid != geteuid())
    return false;
  if (const auto group = static_cast<gid_t>(call.extra); call.kind == ChangeOwner)
    return (group != static_cast<gid_t>(-1) && group != status.st_gid) ||
           (status.st_mode & (S_ISUID | S_ISGID)) != 0;
  return call.kind != ChangeMode || ((status.st_mode ^ call.mode) & 07777) != 0;
}

/// Whether `file` has to be copied before the call may change it.
bool needsCopy(const Request& request, const Descriptor& file) {
  return request.station.hardLinks.hasForeignNames(file) && alters(request.call, file);
}

/// The kernel applies the size limit of whoever makes the call.
bool outgrowsLimit(const Request& request, const Descriptor& file) {
  const std::uint64_t length = request.call.extra;
  rlimit limit{};
  struct stat status{};
  return request.call.kind == Truncate &&
         prlimit(request.caller.thread(), RLIMIT_FSIZE, nullptr, &limit) == 0 &&
         length > limit.rlim_cur && fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) &&
         length > static_cast<std::uint64_t>(status.st_size) && alters(request.call, file);
}

/// Changes `file`, which `walk` ended at.
Answer change(const Request& request, const Operands& operands, Walk& walk, Descriptor file) {
  Standing standing = walk.standing();
  if (!(standing |= walk.standingOf(file)).mayChange() || walk.isOutside() || !request.stillWaits())
    return Answer::failing(EACCES);
  if (request.call.kind == Truncate && isGuardedForGit(request, walk, file))
    return Answer::failing(EACCES);
  if (const int error = errorInChangingStatus(request, walk, file, operands.attribute))
    return Answer::failing(error);
  if (request.call.kind == Truncate)
    refreshDrafted(request, walk.path(), file);
  if (outgrowsLimit(request, file)) {
    syscall(SYS_tgkill, request.caller.process(), request.caller.thread(), SIGXFSZ);
    return Answer::failing(EFBIG);
  }
  if (!needsCopy(request, file))
    return Answer::of(apply(request.call, operands, file));
  // The copy takes the place of a name, which a descriptor has to be traced back to.
  Walk named(request);
  if (walk.file() && (!named.begin(Descriptor(), request.station.proc.pathOf(file)) ||
                      !named.standing().mayChange()))
    return Answer::failing(EACCES);
  Walk& place = walk.file() ? named : walk;
  const int error = HardLinks::separate(file, place.folder(), place.name(), true);
  if (error != 0) // A file that is allowed by itself is a mount point, and cannot be replaced.
    return error == EROFS ? Answer::of(apply(request.call, operands, file))
                          : Answer::failing(error);
  Descriptor copy = openAt(place.folder().get(), place.name().c_str(), O_PATH | O_NOFOLLOW);
  return copy ? change(request, operands, place, std::move(copy)) : Answer::failing(errno);
}

} // namespace

Answer answerChange(const Request& request) {
  const Call& call = request.call;
  const std::uint32_t lookup = call.kind == SetAttribute ? call.impliedFlags : call.flags;
  if ((lookup & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)) != 0 ||
      (call.kind == Truncate && static_cast<off_t>(call.extra) < 0))
    return Answer::failing(EINVAL);
  const std::optional<Operands> operands = readOperands(request);
  if (!operands)
    return Answer::failing(errno);
  Walk walk(request);
  Descriptor file =
      call.byDescriptor ? walk.holdOpen(call.name.folder) : walk.hold(call.name, lookup);
  return file ? change(request, *operands, walk, std::move(file)) : Answer::failing(errno);
}

} // namespace ral
