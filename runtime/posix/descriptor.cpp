#include "runtime/posix/descriptor.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <tuple>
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

std::string readAll(int fd, std::string_view subject, std::size_t limit) {
  struct stat status{};
  check(fstat(fd, &status), "read", subject);
  const auto expected = static_cast<std::size_t>(status.st_size);
  if (expected == 0)
    limit = std::min(limit, std::size_t{256} << 20U);
  std::string bytes(expected > 0 && expected < limit ? expected + 1 : 8192, '\0');
  for (std::size_t used = 0;;) {
    if (used >= limit || expected >= limit)
      throw Error("cannot read " + printable(subject) + ": it is larger than the limit of " +
                  std::to_string(limit >> 20U) + " MiB");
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

std::string readPath(const std::string& path, std::size_t limit) {
  const Descriptor file(check(open(path.c_str(), O_RDONLY | O_CLOEXEC), "read", path));
  return readAll(file.get(), path, limit);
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

void printResult(std::string_view bytes) {
  // Only for this write: a command that is started later inherits what is ignored.
  const auto before = std::signal(SIGPIPE, SIG_IGN);
  const bool written = writeAll(STDOUT_FILENO, bytes);
  std::ignore = std::signal(SIGPIPE, before);
  if (!written)
    failSystem("write standard output");
}

} // namespace ral
