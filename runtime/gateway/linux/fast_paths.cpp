#include "runtime/gateway/linux/fast_paths.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <span>
#include <sys/epoll.h>
#include <unistd.h>

namespace ral::gateway {

EpollPoller::EpollPoller() : epoll_(check(epoll_create1(0), "wait for the network")) {}

bool EpollPoller::add(int fd) {
  epoll_event event{EPOLLIN | EPOLLOUT | EPOLLET, {.fd = fd}};
  return epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, fd, &event) == 0;
}

std::vector<int> EpollPoller::wait(std::vector<Readiness>& table, int milliseconds) {
  epoll_event events[256];
  const int count = epoll_wait(epoll_.get(), events, std::size(events), milliseconds);
  if (count < 0 && errno != EINTR)
    failSystem("wait for the network");
  std::vector<int> changed;
  for (const epoll_event& event : std::span(events, std::max(count, 0))) {
    const int fd = event.data.fd;
    table[fd].readable |= (event.events & ~EPOLLOUT) != 0;
    table[fd].writable |= (event.events & ~EPOLLIN) != 0;
    table[fd].failed |= (event.events & EPOLLERR) != 0;
    changed.push_back(fd);
  }
  return changed;
}

SplicingMover::SplicingMover() {
  int ends[2];
  check(pipe2(ends, O_NONBLOCK), "make a pipe");
  exit_ = Descriptor(ends[0]);
  entrance_ = Descriptor(ends[1]);
  fcntl(ends[1], F_SETPIPE_SZ, largestLoad); // A smaller pipe is only slower.
}

long SplicingMover::move(int from, int to, std::size_t limit, std::string& rest) {
  const ssize_t taken = splice(from, nullptr, entrance_.get(), nullptr, limit, SPLICE_F_NONBLOCK);
  // It stops for good at urgent data, as if at the end. `read` steps over that.
  if (taken == 0 || (taken < 0 && errno == EAGAIN))
    return copier_.move(from, to, limit, rest);
  if (taken < 0)
    return taken;
  const ssize_t given = splice(exit_.get(), nullptr, to, nullptr, taken, SPLICE_F_NONBLOCK);
  rest.resize(taken - std::max<ssize_t>(given, 0));
  // Anything left in the pipe would go to another connection.
  if (!rest.empty() &&
      read(exit_.get(), rest.data(), rest.size()) != static_cast<ssize_t>(rest.size()))
    failSystem("empty a pipe");
  return taken;
}

} // namespace ral::gateway
