#include "runtime/posix/descriptor.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

#include <cerrno>
#include <cstring>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {

void Descriptor::close() {
  if (fd_ < 0)
    return;
  const int saved = errno;
  ::close(release());
  errno = saved;
}

void failSystem(std::string_view action, std::string_view subject) {
  const std::string cause = std::strerror(errno);
  throw Error("cannot " + std::string(action) + (subject.empty() ? "" : " ") + printable(subject) +
              ": " + cause);
}

std::string readAll(int fd, std::string_view subject) {
  constexpr std::size_t limit = std::size_t{1} << 30U; // Stops an endless device.
  struct stat status{};
  check(fstat(fd, &status), "read", subject);
  const auto expected = static_cast<std::size_t>(status.st_size);
  std::string bytes(expected > 0 && expected < limit ? expected + 1 : 8192, '\0');
  for (std::size_t used = 0;;) {
    if (used >= limit || expected >= limit) {
      errno = EFBIG;
      failSystem("read", subject);
    }
    if (used == bytes.size())
      bytes.resize(2 * used);
    const ssize_t count = read(fd, bytes.data() + used, bytes.size() - used);
    if (count < 0 && errno == EINTR)
      continue;
    if (check(count, "read", subject) == 0) {
      bytes.resize(used);
      return bytes;
    }
    used += static_cast<std::size_t>(count);
  }
}

bool writeAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR)
      return false;
    bytes.remove_prefix(count < 0 ? 0 : static_cast<std::size_t>(count));
  }
  return true;
}

} // namespace ral
