#include "runtime/gateway/events/sockets.h"

#include <arpa/inet.h>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <netinet/tcp.h>

namespace ral::gateway {
namespace {

Descriptor prepared(Descriptor socket) {
  if (!socket || fcntl(socket.get(), F_SETFL, O_NONBLOCK) != 0)
    return {};
  setOption(socket.get(), IPPROTO_TCP, TCP_NODELAY);
  return socket;
}

} // namespace

SocketAddress::SocketAddress(const IpAddress& address, std::uint16_t port) {
  const std::string bytes = bytesOf(address);
  native_.any.sa_family = address.isV4() ? AF_INET : AF_INET6;
  (address.isV4() ? native_.v4.sin_port : native_.v6.sin6_port) = htons(port);
  std::memcpy(address.isV4() ? static_cast<void*>(&native_.v4.sin_addr) : &native_.v6.sin6_addr,
              bytes.data(), bytes.size());
}

SocketAddress::SocketAddress(const sockaddr* native) {
  std::memcpy(&native_, native,
              native->sa_family == AF_INET ? sizeof native_.v4 : sizeof native_.v6);
}

SocketAddress SocketAddress::ownOf(int socket) {
  SocketAddress own;
  socklen_t size = sizeof own.native_;
  check(getsockname(socket, &own.native_.any, &size), "read a socket's address");
  return own;
}

IpAddress SocketAddress::address() const {
  return family() == AF_INET ? addressFrom(&native_.v4.sin_addr, sizeof(in_addr))
                             : addressFrom(&native_.v6.sin6_addr, sizeof(in6_addr));
}

std::uint16_t SocketAddress::port() const {
  return ntohs(family() == AF_INET ? native_.v4.sin_port : native_.v6.sin6_port);
}

std::string bytesOf(const IpAddress& address) {
  return {address.bytes.begin() + (address.isV4() ? IpAddress::bitsBeforeV4 / 8 : 0),
          address.bytes.end()};
}

IpAddress addressFrom(const void* bytes, std::size_t size) {
  IpAddress address = IpAddress::v4(0);
  std::memcpy(address.bytes.data() + address.bytes.size() - size, bytes, size);
  return address;
}

bool setOption(int socket, int level, int name, int value) {
  return setsockopt(socket, level, name, &value, sizeof value) == 0;
}

Descriptor streamSocket(int family) {
  return prepared(Descriptor(socket(family, SOCK_STREAM, 0)));
}

Descriptor acceptFrom(int listener) {
  return prepared(Descriptor(accept(listener, nullptr, nullptr)));
}

bool beginConnecting(int socket, const SocketAddress& peer) {
  return connect(socket, peer.get(), peer.size()) == 0 || errno == EINPROGRESS;
}

void resetOnClose(int socket) {
  const linger never{1, 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &never, sizeof never);
}

} // namespace ral::gateway
