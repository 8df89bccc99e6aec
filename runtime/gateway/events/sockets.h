#pragma once

#include "ir/policy/network/ip_address.h"
#include "runtime/posix/descriptor.h"

#include <netinet/in.h>
#include <sys/socket.h>

namespace ral::gateway {

/// An address and a port, as the system's calls take them.
class SocketAddress {
public:
  SocketAddress() = default;
  SocketAddress(const IpAddress& address, std::uint16_t port);
  /// Of an `AF_INET` or `AF_INET6` one.
  explicit SocketAddress(const sockaddr* native);
  static SocketAddress ownOf(int socket);

  int family() const { return native_.any.sa_family; }
  IpAddress address() const;
  std::uint16_t port() const;
  const sockaddr* get() const { return &native_.any; }
  socklen_t size() const { return family() == AF_INET ? sizeof native_.v4 : sizeof native_.v6; }

private:
  union {
    sockaddr_in6 v6;
    sockaddr_in v4;
    sockaddr any;
  } native_{};
};

/// Four bytes for IPv4, as in a packet.
std::string bytesOf(const IpAddress& address);
IpAddress addressFrom(const void* bytes, std::size_t size);

inline const IpAddress loopbackV4 = IpAddress::v4(INADDR_LOOPBACK);
inline constexpr IpAddress loopbackV6{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};

bool setOption(int socket, int level, int name, int value = 1);

/// A TCP socket that neither blocks nor delays small writes. Empty on failure.
Descriptor streamSocket(int family);
/// The same, for the next connection of `listener`.
Descriptor acceptFrom(int listener);
/// Begins to connect. False if that has failed already.
bool beginConnecting(int socket, const SocketAddress& peer);
/// Closing `socket` will tell its peer of a failure, and not of an orderly end.
void resetOnClose(int socket);

} // namespace ral::gateway
