#pragma once

#include "runtime/gateway/gateway.h"
#include "runtime/gateway/linux/inside_sockets.h"
#include "runtime/gateway/linux/packet_socket.h"
#include "runtime/gateway/linux/stand_ins.h"

namespace ral::gateway {

/// Sees each SYN that the command sends to an address that is not its own, which the kernel leaves
/// unanswered. Once the real server is reached, a socket with the wanted address connects to the
/// command's, and TCP takes the two attempts for one connection. So nothing listens, any address
/// and port will do, and the command's own servers keep theirs.
class SynDoor : public Task {
public:
  SynDoor(Gateway& gateway, const StandIns& standIns, InsideSockets& sockets, Descriptor raw);
  Progress step() override;

private:
  class Call;
  using Attempts = std::set<std::tuple<IpAddress, std::uint16_t, std::uint32_t>>;

  void hear(Packet packet);
  Endpoint destinationOf(const IpAddress& address, std::uint16_t port) const;

  Gateway& gateway_;
  const StandIns& standIns_;
  InsideSockets& sockets_;
  PacketSocket raw_;
  /// Those being dialled, whose SYNs come again and again. Shared, as a call may outlive the door.
  std::shared_ptr<Attempts> attempts_ = std::make_shared<Attempts>();
};

} // namespace ral::gateway
