#pragma once

#include "runtime/gateway/relay/mover.h"

namespace ral::gateway {

/// A wait takes no longer for the descriptors that are idle.
class EpollPoller : public Poller {
public:
  EpollPoller();
  bool add(int fd) override;
  std::vector<int> wait(std::vector<Readiness>& table, int milliseconds) override;

private:
  Descriptor epoll_;
};

/// Copies only what the receiver has no room for. Its one pipe is empty between loads.
class SplicingMover : public Mover {
public:
  SplicingMover();
  long move(int from, int to, std::size_t limit, std::string& rest) override;

private:
  Descriptor exit_;
  Descriptor entrance_;
  CopyingMover copier_;
};

} // namespace ral::gateway
