#include "runtime/linux/supervisor/changing.h"

#include "runtime/linux/supervisor/git/git_name.h"
#include "runtime/linux/supervisor/walk.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace ral {
namespace {

using enum CallKind;

/// What a call takes from the caller's memory, besides the file's name.
struct Operands {
  std::string attribute;
  std::string value;
};

std::optional<Operands> readOperands(const Request& request) {
  const Call& call = request.call;
  Operands operands;
  if (call.kind == SetAttribute || call.kind == RemoveAttribute) {
    const std::optional<std::string> name = request.caller.text(call.source.address);
    if (!name) {
      errno = errno == ENAMETOOLONG ? ERANGE : errno;
      return std::nullopt;
    }
    operands.attribute = *name;
  }
  if (call.kind == SetAttribute && call.mode > XATTR_SIZE_MAX) {
    errno = E2BIG;
    return std::nullopt;
  }
  if (call.kind == SetAttribute || (call.kind == ChangeTimes && call.extra != 0))
    operands.value.resize(call.kind == SetAttribute ? call.mode : 2 * sizeof(timespec));
  if (!operands.value.empty() &&
      !request.caller.read(call.extra, operands.value.data(), operands.value.size()))
    return std::nullopt;
  return operands;
}

long apply(const Call& call, const Operands& operands, const Descriptor& file) {
  const std::string entry = ProcFiles::entryOf(file);
  const auto& [attribute, value] = operands;
  switch (call.kind) {
  case Truncate:
    return truncate(entry.c_str(), static_cast<off_t>(call.extra));
  case ChangeMode:
    return chmod(entry.c_str(), call.mode);
  case ChangeTimes:
    return utimensat(AT_FDCWD, entry.c_str(),
                     value.empty() ? nullptr : reinterpret_cast<const timespec*>(value.data()), 0);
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
  return call.kind != ChangeTimes && fstat(file.get(), &status) == 0 &&
         status.st_uid == geteuid() &&
         (call.kind != ChangeMode || ((status.st_mode ^ call.mode) & 07777) != 0);
}

Answer changeOpenFile(const Request& request, const Operands& operands) {
  const int number = request.call.name.folder;
  const Descriptor file = number < 0 ? Descriptor() : request.caller.file(number);
  if (!file || request.caller.accessOf(number, file) < 0)
    return Answer::failing(EBADF);
  if (!Walk(request).standingOf(file).mayChange() || isFrozenForGit(request, file) ||
      !request.stillWaits())
    return Answer::failing(EACCES);
  return Answer::of(apply(request.call, operands, file));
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
  if (call.byDescriptor)
    return changeOpenFile(request, *operands);
  for (;;) {
    Walk walk(request);
    const Descriptor file = walk.hold(call.name, lookup);
    if (!file)
      return Answer::failing(errno);
    Standing standing = walk.standing();
    if (!(standing |= walk.standingOf(file)).mayChange() || walk.isOutside() ||
        !request.stillWaits())
      return Answer::failing(EACCES);
    if (call.kind == Truncate ? isGuardedForGit(request, walk, file)
                              : !walk.file() && !GitName(request, walk).mayChangeStatus())
      return Answer::failing(EACCES);
    if (walk.file() || !request.station.hardLinks.hasForeignNames(file) || !alters(call, file))
      return Answer::of(apply(call, *operands, file));
    // A file that is allowed by itself is a mount point, and cannot be replaced.
    if (const int error = HardLinks::separate(file, walk.folder(), walk.name(), true))
      return error == EROFS ? Answer::of(apply(call, *operands, file)) : Answer::failing(error);
  }
}

Answer answerExecute(const Request& request) {
  Walk walk(request);
  const Descriptor file =
      walk.hold(request.call.name, request.call.flags & (AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH));
  if (!file)
    return Answer::proceeding();
  Standing standing = walk.standing();
  standing |= walk.standingOf(file);
  return standing.hidden || standing.noExec ? Answer::failing(EACCES) : Answer::proceeding();
}

} // namespace ral
