#include "runtime/gateway/events/poller.h"

#include "runtime/posix/descriptor.h"

#include <cerrno>
#include <poll.h>

namespace ral::gateway {

std::vector<int> PortablePoller::wait(std::vector<Readiness>& table, int milliseconds) {
  std::vector<pollfd> polled;
  for (std::size_t fd = 0; fd < table.size(); ++fd) {
    const Readiness& known = table[fd];
    const auto wanted =
        static_cast<short>((known.readable ? 0 : POLLIN) | (known.writable ? 0 : POLLOUT));
    if (known.watched && wanted != 0)
      polled.push_back({static_cast<int>(fd), wanted, 0});
  }
  if (poll(polled.data(), polled.size(), milliseconds) < 0 && errno != EINTR)
    failSystem("wait for the network");
  std::vector<int> changed;
  for (const pollfd& event : polled) {
    if (event.revents == 0)
      continue;
    Readiness& known = table[event.fd];
    known.readable |= (event.revents & ~POLLOUT) != 0;
    known.writable |= (event.revents & ~POLLIN) != 0;
    known.failed |= (event.revents & POLLERR) != 0;
    changed.push_back(event.fd);
  }
  return changed;
}

} // namespace ral::gateway
