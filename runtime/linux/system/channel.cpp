#include "runtime/linux/system/channel.h"

#include "ir/base/error.h"

#include <cerrno>
#include <cstring>
#include <sys/socket.h>

namespace ral {
namespace {

struct Ancillary {
  alignas(cmsghdr) char bytes[CMSG_SPACE(Channel::mostDescriptors * sizeof(int))] = {};
};

template <class Call>
ssize_t retrying(Call call) {
  ssize_t result = 0;
  while ((result = call()) < 0 && errno == EINTR) {
  }
  return result;
}

} // namespace

std::pair<Channel, Channel> Channel::pair() {
  int ends[2];
  check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "make a socket pair");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

bool Channel::sendBytes(const std::string& body, std::span<const int> descriptors) const {
  std::string frame = toWire(body);
  Ancillary ancillary;
  iovec rest{frame.data(), frame.size()};
  msghdr message{.msg_iov = &rest, .msg_iovlen = 1};
  if (!descriptors.empty()) {
    if (descriptors.size() > mostDescriptors)
      throw Error("a sandbox cannot be handed so many descriptors; each copied folder takes one");
    message.msg_control = ancillary.bytes;
    message.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
    cmsghdr* rights = CMSG_FIRSTHDR(&message);
    *rights = {CMSG_LEN(descriptors.size_bytes()), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
  }
  while (rest.iov_len > 0) {
    const ssize_t sent = retrying([&] { return sendmsg(fd(), &message, MSG_NOSIGNAL); });
    if (sent < 0)
      return false;
    rest = {static_cast<char*>(rest.iov_base) + sent, rest.iov_len - sent};
    message.msg_controllen = 0;
  }
  return true;
}

std::optional<std::string> Channel::receiveBytes(std::vector<Descriptor>* descriptors) const {
  std::uint32_t size = 0;
  Ancillary ancillary;
  iovec header{&size, sizeof size};
  msghdr message{.msg_iov = &header,
                 .msg_iovlen = 1,
                 .msg_control = ancillary.bytes,
                 .msg_controllen = descriptors ? sizeof ancillary.bytes : 0};
  if (retrying([&] { return recvmsg(fd(), &message, MSG_WAITALL | MSG_CMSG_CLOEXEC); }) !=
      sizeof size)
    return std::nullopt;
  if (const cmsghdr* rights = descriptors ? CMSG_FIRSTHDR(&message) : nullptr) {
    int numbers[mostDescriptors];
    const std::size_t count = (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int);
    std::memcpy(numbers, CMSG_DATA(rights), count * sizeof(int));
    for (const int number : std::span(numbers, count))
      descriptors->emplace_back(number);
  }
  std::string body(size, '\0');
  return receiveExactly(body.data(), size) ? std::optional(std::move(body)) : std::nullopt;
}

bool Channel::receiveExactly(char* bytes, std::size_t count) const {
  while (count > 0) {
    const ssize_t got = retrying([&] { return recv(fd(), bytes, count, MSG_WAITALL); });
    if (got <= 0)
      return false;
    bytes += got;
    count -= got;
  }
  return true;
}

} // namespace ral
