#pragma once

#include "runtime/gateway/events/loop.h"
#include "runtime/gateway/events/sockets.h"

namespace ral::gateway {

/// Lets a socket of the sandbox's network speak as any address. False on failure.
bool allowAnySource(int socket, int family);

struct Packet {
  SocketAddress source;
  IpAddress destination;
  std::string payload;
};

/// A UDP or raw socket in the sandbox's network, which answers as whichever address was asked.
class PacketSocket {
public:
  PacketSocket(const Task& owner, Descriptor descriptor);

  /// Nothing when none is waiting.
  std::optional<Packet> receive() const;
  void reply(const Packet& asked, std::string payload) const;

private:
  int family_;
  Socket socket_;
};

} // namespace ral::gateway
