#pragma once

#include "runtime/gateway/events/loop.h"
#include "runtime/gateway/events/sockets.h"

#include <functional>

namespace ral::gateway {

/// Connects to whichever of several addresses answers first, giving each a head start on the next.
class Dialer {
public:
  using SocketMaker = std::function<Descriptor(int family)>;

  Dialer(Task& task, std::vector<IpAddress> addresses, std::uint16_t port,
         SocketMaker makeSocket = streamSocket);

  /// Nothing while it waits; then a socket, which is empty if all failed. Sets the task's alarm.
  std::optional<Socket> advance();

private:
  Task& task_;
  std::vector<IpAddress> addresses_;
  std::uint16_t port_;
  SocketMaker makeSocket_;
  std::size_t tried_ = 0;
  std::vector<Socket> attempts_;
  Clock::time_point nextMove_;
};

} // namespace ral::gateway
