#include "runtime/linux/supervisor/socket_binding.h"

#include "ir/base/error.h"
#include "runtime/linux/system/capabilities.h"

#include <cerrno>
#include <cstring>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {

std::optional<std::string> socketPathOf(const Caller& caller, const Call& call) {
  sockaddr_un address{};
  const auto size = static_cast<std::uint32_t>(call.extra);
  if (size > sizeof address || !caller.read(call.name.address, &address, size) ||
      address.sun_family != AF_UNIX || address.sun_path[0] == '\0')
    return std::nullopt;
  return std::string(address.sun_path, strnlen(address.sun_path, sizeof address.sun_path));
}

int bindSocket(int socket, int directory, const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const std::size_t length = path.copy(address.sun_path, sizeof address.sun_path);
  // `bind` cannot be told to shun the magic links of /proc, so a process does it that holds nothing
  // for them to lead to.
  const pid_t child = forkWith(0);
  if (child != 0)
    return child < 0 ? errno : WEXITSTATUS(waitFor(child));
  try {
    check(fchdir(directory), "enter the caller's directory");
    closeAllExcept({socket});
    renouncePrivileges();
  } catch (const Error&) {
    _exit(EACCES);
  }
  _exit(::bind(socket, reinterpret_cast<const sockaddr*>(&address),
               offsetof(sockaddr_un, sun_path) + length) == 0
            ? 0
            : errno);
}

} // namespace ral
