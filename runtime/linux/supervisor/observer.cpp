#include "runtime/linux/supervisor/observer.h"

#include "ir/policy/network/ip_address.h"
#include "runtime/linux/supervisor/naming.h"
#include "runtime/linux/system/landlock.h"
#include "runtime/linux/system/listeners.h"

#include <arpa/inet.h>
#include <cerrno>
#include <climits>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Attempt::Kind;

std::string absolute(const Caller& caller, int base, const std::string& path) {
  return path.starts_with('/')
             ? path
             : caller.procLink(base == AT_FDCWD ? "cwd" : "fd/" + std::to_string(base)) + '/' +
                   path;
}

/// Whether the mounts let the attempt through. Nearly all are, and the launcher is spared them.
bool worksInside(Kind kind, const std::string& path, int needs) {
  const auto folderIsWritable = [&] {
    const std::size_t leaf = path.rfind('/', path.find_last_not_of('/'));
    return mayAccess(path.substr(0, leaf + 1), W_OK);
  };
  if (kind == Kind::Run)
    return false; // Landlock decides, and does not bind the supervisor.
  if (mayAccess(path, needs))
    return kind != Kind::Unlink || folderIsWritable();
  const bool makes = kind == Kind::Create || kind == Kind::MakeFolder;
  return makes && errno == ENOENT && folderIsWritable();
}

/// From ABI 9, Landlock refuses a socket that is shown only for reading.
bool isOutOfReach(const std::string& socket) {
  struct statfs volume{};
  return statfs(socket.c_str(), &volume) == 0 && (volume.f_flags & ST_RDONLY) != 0 &&
         landlockAbi() >= 9;
}

} // namespace

void Observer::observe(const Caller& caller, Call call, bool refused) const {
  using enum CallKind;
  std::uint64_t howFlags = 0;
  if (call.kind == OpenHow && caller.read(call.extra, &howFlags, sizeof howFlags))
    call = {.kind = Open, .name = call.name, .flags = static_cast<std::uint32_t>(howFlags)};

  const auto note = [&](Kind kind, int needs) {
    observeName(caller, kind, call.name, needs, refused);
  };
  switch (call.kind) {
  case Open:
    if ((call.flags & O_PATH) != 0)
      note(Kind::Read, F_OK);
    else if ((call.flags & O_CREAT) != 0)
      note(Kind::Create, W_OK);
    else if ((call.flags & (O_ACCMODE | O_TRUNC)) != 0)
      note(Kind::Write, W_OK);
    else
      note(Kind::Read, R_OK);
    break;
  case MakeFolder:
    note(Kind::MakeFolder, F_OK);
    break;
  case Rename:
    observeName(caller, Kind::Unlink, call.source, W_OK, refused);
    [[fallthrough]];
  case MakeNode:
  case MakeSymlink:
  case MakeLink:
    note(Kind::Create, W_OK);
    break;
  case Unlink:
    note(Kind::Unlink, W_OK);
    break;
  case Truncate:
  case ChangeMode:
  case ChangeTimes:
  case ChangeOwner:
    note(Kind::Write, W_OK);
    break;
  case Examine:
    note(Kind::Read, F_OK);
    break;
  case Execute:
    note(Kind::Run, X_OK);
    break;
  case Connect:
  case Send:
    observeConnection(caller, call);
    break;
  default:
    break;
  }
}

void Observer::observeName(const Caller& caller, Kind kind, NameArgument name, int needs,
                           bool refused) const {
  const std::optional<std::string> text = caller.text(name.address);
  if (!text || text->empty())
    return;
  std::string path = absolute(caller, name.folder, *text);
  const bool hasMounts = early_.engine != Engine::Landlock;
  if (!refused && hasMounts && worksInside(kind, path, needs))
    return;
  tell(&caller, {kind, path});
  if (kind != Kind::MakeFolder)
    return;
  // `mkdir -p` gives up at the first folder that it cannot see. It has cut its argument there with
  // a NUL, so the rest of the way reads as the next argument.
  const std::string arguments = caller.procFile("cmdline");
  const std::string folder = (Path() / path).text();
  if (const std::size_t cut = arguments.find('\0' + folder + '\0'); cut != std::string::npos) {
    const std::string_view rest = arguments.c_str() + cut + folder.size() + 2;
    if (!rest.empty() && rest.size() < PATH_MAX && !rest.starts_with('/') && !rest.starts_with('-'))
      tell(&caller, {kind, folder + '/' + std::string(rest)});
  }
}

void Observer::observeConnection(const Caller& caller, const Call& call) const {
  if (const std::optional<std::string> socket = socketPathOf(caller, call)) {
    if (std::string path = absolute(caller, AT_FDCWD, *socket);
        !worksInside(Kind::Write, path, F_OK) || isOutOfReach(path) ||
        early_.engine == Engine::Landlock)
      tell(&caller, {Kind::Write, std::move(path)});
    return;
  }
  union {
    sockaddr_in v4;
    sockaddr_in6 v6;
  } address{};
  if (!early_.offline ||
      !caller.read(call.name.address, &address, std::min(call.extra & ~0U, sizeof address)))
    return;
  const int family = address.v4.sin_family;
  if (family != AF_INET && family != AF_INET6)
    return;
  IpAddress host = IpAddress::v4(ntohl(address.v4.sin_addr.s_addr));
  if (family == AF_INET6)
    std::ranges::copy(address.v6.sin6_addr.s6_addr, host.bytes.begin());
  const std::string name = host.text();
  const std::uint16_t port = ntohs(address.v4.sin_port);
  const bool local = name.starts_with("127.") || name == "::1" || name == "::" || name == "0.0.0.0";
  // The gateway reports all that it is asked, names included.
  if (early_.network && (!local || port == dnsPort))
    return;
  // A connection to port 0 only asks the kernel which route it would take.
  if (port == 0 || (local && listensOn(proc_.fd(), port)))
    return;
  tell(&caller,
       {Kind::Connect, (host.isV4() ? name : '[' + name + ']') + ':' + std::to_string(port),
        local ? port : std::uint16_t{0}});
}

void Observer::observeGuarded(const Caller* caller, const Path& path) const {
  tell(caller, {Kind::Guarded, path.text()});
}

void Observer::tell(const Caller* caller, Attempt attempt) const {
  if (caller)
    attempt.program = caller->procLink("exe");
  // One short message is one write, so the threads need no lock.
  launcher_.send(Message{Message::Kind::Observed, 0, toWire(attempt)});
}

} // namespace ral
