#include "runtime/linux/supervisor/looking.h"

#include "runtime/linux/supervisor/naming.h"
#include "runtime/linux/supervisor/walk.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace ral {
namespace {

/// The kernel gives up sooner.
constexpr int mostInterpreters = 8;

Standing standingOf(Walk& walk, const Descriptor& file) {
  Standing standing = walk.standing();
  return standing |= walk.standingOf(file);
}

/// As the kernel reads a `#!` line; empty if there is none. Nothing if the file cannot be read.
std::optional<std::string> interpreterOf(const Descriptor& file) {
  if (!S_ISREG(identityAt(file.get()).mode))
    return "";
  const Descriptor text = openAt(AT_FDCWD, ProcFiles::entryOf(file).c_str(), O_RDONLY | O_NONBLOCK);
  char bytes[256];
  const ssize_t size = text ? read(text.get(), bytes, sizeof bytes) : -1;
  if (size < 0)
    return std::nullopt;
  const std::string_view head(bytes, static_cast<std::size_t>(size));
  const std::size_t begin = head.find_first_not_of(" \t", 2);
  if (!head.starts_with("#!") || begin == std::string_view::npos)
    return "";
  const std::size_t end = head.find_first_of(std::string_view(" \t\n\0", 4), begin);
  return std::string(head.substr(begin, end - begin));
}

Answer answerGetAttribute(const Request& request) {
  const Call& call = request.call;
  const std::optional<std::string> name = request.caller.attributeName(call.source.address);
  Walk walk(request);
  const Descriptor file = name ? walk.hold(call.name, call.flags) : Descriptor();
  if (!file)
    return Answer::failing(errno);
  if (standingOf(walk, file).hidden) // As a mask answers. Of any other error `ls -l` complains.
    return Answer::failing(ENODATA);
  std::string value(std::min<std::uint64_t>(call.mode, XATTR_SIZE_MAX), '\0');
  const ssize_t size =
      getxattr(ProcFiles::entryOf(file).c_str(), name->c_str(), value.data(), value.size());
  if (size > 0 && !value.empty() &&
      !(request.stillWaits() && request.caller.write(call.extra, value.data(), size)))
    return Answer::failing(errno);
  return Answer::of(size);
}

Answer answerWatch(const Request& request) {
  const Call& call = request.call;
  const auto mask = static_cast<std::uint32_t>(call.extra);
  const int number = static_cast<int>(call.mode);
  const Descriptor instance = request.caller.file(number == AT_FDCWD ? -1 : number);
  Walk walk(request);
  const Descriptor file =
      instance ? walk.hold(call.name, (mask & IN_DONT_FOLLOW) != 0 ? AT_SYMLINK_NOFOLLOW : 0)
               : Descriptor();
  if (!file)
    return Answer::failing(errno);
  // A watch on a file tells no more than one on its folder.
  if ((S_ISDIR(identityAt(file.get()).mode) && standingOf(walk, file).hidden) ||
      !request.stillWaits())
    return Answer::failing(EACCES);
  if ((fcntl(instance.get(), F_GETFL) & O_PATH) != 0) // It could not be borrowed.
    return Answer::proceeding();
  return Answer::of(
      inotify_add_watch(instance.get(), ProcFiles::entryOf(file).c_str(), mask & ~IN_DONT_FOLLOW));
}

/// The server must see the caller as its peer, and not the supervisor.
Answer answerConnect(const Request& request) {
  errno = 0;
  std::optional<std::string> path = socketPathOf(request.caller, request.call);
  if (!path)
    return errno == EPERM ? Answer::failing(errno) : Answer::proceeding();
  Walk walk(request);
  const Descriptor file = walk.hold(AT_FDCWD, std::move(*path), 0);
  if (!file)
    return Answer::failing(errno);
  return standingOf(walk, file).hidden ? Answer::failing(EACCES) : Answer::proceeding();
}

} // namespace

Answer answerExecute(const Request& request) {
  const Call& call = request.call;
  std::optional<std::string> name = request.caller.text(call.name.address);
  if (!name)
    return Answer::failing(errno);
  int base = call.name.folder;
  std::uint32_t flags = call.flags & (AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH);
  for (int hop = 0; hop <= mostInterpreters; ++hop, base = AT_FDCWD, flags = 0) {
    Walk walk(request);
    const Descriptor file = walk.hold(base, std::move(*name), flags);
    if (!file)
      return Answer::failing(errno);
    if (const Standing standing = standingOf(walk, file); standing.hidden || standing.noExec)
      return Answer::failing(EACCES);
    name = interpreterOf(file);
    if (!name || name->empty())
      break;
  }
  return Answer::proceeding();
}

Answer answerLook(const Request& request) {
  if (request.call.kind == CallKind::GetAttribute)
    return answerGetAttribute(request);
  return request.call.kind == CallKind::Watch ? answerWatch(request) : answerConnect(request);
}

} // namespace ral
