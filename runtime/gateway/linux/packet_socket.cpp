#include "runtime/gateway/linux/packet_socket.h"

#include "runtime/linux/system/sandbox_network.h"

#include <cstring>

namespace ral::gateway {
namespace {

constexpr int burstBytes = 4 << 20;

struct Ancillary {
  alignas(cmsghdr) char bytes[CMSG_SPACE(sizeof(in6_pktinfo))] = {};
};

template <class Information>
void attach(msghdr& message, int level, int type, const Information& information) {
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {CMSG_LEN(sizeof information), level, type};
  std::memcpy(CMSG_DATA(header), &information, sizeof information);
  message.msg_controllen = CMSG_SPACE(sizeof information);
}

} // namespace

bool allowAnySource(int socket, int family) {
  return family == AF_INET ? setOption(socket, SOL_IP, IP_TRANSPARENT)
                           : setOption(socket, SOL_IPV6, IPV6_TRANSPARENT) &&
                                 setOption(socket, SOL_SOCKET, SO_MARK, gatewayMark);
}

PacketSocket::PacketSocket(const Task& owner, Descriptor descriptor)
    : family_(SocketAddress::ownOf(descriptor.get()).family()),
      socket_(owner, std::move(descriptor)) {
  const int fd = socket_.fd();
  if (!allowAnySource(fd, family_) || !setOption(fd, SOL_SOCKET, SO_RCVBUF, burstBytes) ||
      !(family_ == AF_INET ? setOption(fd, SOL_IP, IP_PKTINFO)
                           : setOption(fd, SOL_IPV6, IPV6_RECVPKTINFO)))
    failSystem("answer in the sandbox's network");
}

std::optional<Packet> PacketSocket::receive() const {
  char bytes[512];
  sockaddr_in6 source{};
  Ancillary ancillary;
  iovec body{bytes, sizeof bytes};
  msghdr message{&source, sizeof source, &body, 1, ancillary.bytes, sizeof ancillary.bytes, 0};
  const ssize_t size = recvmsg(socket_.fd(), &message, MSG_DONTWAIT);
  const cmsghdr* header = size < 0 ? nullptr : CMSG_FIRSTHDR(&message);
  if (!header)
    return std::nullopt;
  const unsigned char* information = CMSG_DATA(header);
  return Packet{SocketAddress(reinterpret_cast<const sockaddr*>(&source)),
                family_ == AF_INET
                    ? addressFrom(information + offsetof(in_pktinfo, ipi_addr), sizeof(in_addr))
                    : addressFrom(information, sizeof(in6_addr)),
                std::string(bytes, size)};
}

void PacketSocket::reply(const Packet& asked, std::string payload) const {
  Ancillary ancillary;
  iovec body{payload.data(), payload.size()};
  msghdr message{const_cast<sockaddr*>(asked.source.get()),
                 asked.source.size(),
                 &body,
                 1,
                 ancillary.bytes,
                 sizeof ancillary.bytes,
                 0};
  const std::string source = bytesOf(asked.destination);
  if (family_ == AF_INET) {
    in_pktinfo information{};
    std::memcpy(&information.ipi_spec_dst, source.data(), sizeof(in_addr));
    attach(message, SOL_IP, IP_PKTINFO, information);
  } else {
    in6_pktinfo information{};
    std::memcpy(&information.ipi6_addr, source.data(), source.size());
    attach(message, SOL_IPV6, IPV6_PKTINFO, information);
  }
  sendmsg(socket_.fd(), &message, MSG_DONTWAIT); // The client asks again if it is lost.
}

} // namespace ral::gateway
