#include "runtime/linux/system/sandbox_network.h"

#include <cerrno>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

// After the C library's, with which these would otherwise clash.
#include <linux/fib_rules.h>
#include <linux/nsfs.h>
#include <linux/rtnetlink.h>
#include <linux/sockios.h>

namespace ral {
namespace {

constexpr std::uint32_t loopbackDevice = 1;
constexpr std::string_view action = "set up the sandbox's network";

template <class Value>
std::string bytesOf(const Value& value) {
  static_assert(sizeof value % NLMSG_ALIGNTO == 0);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class Value>
std::string attribute(std::uint16_t type, const Value& value) {
  return bytesOf(rtattr{RTA_LENGTH(sizeof value), type}) + bytesOf(value);
}

std::string request(std::uint16_t type, const std::string& body) {
  const std::uint16_t flags = NLM_F_REQUEST | (type == RTM_DELRULE ? 0 : NLM_F_CREATE);
  return bytesOf(nlmsghdr{static_cast<std::uint32_t>(NLMSG_LENGTH(body.size())), type, flags}) +
         body;
}

std::string defaultRoute(unsigned char family, unsigned char type) {
  return request(RTM_NEWROUTE, bytesOf(rtmsg{.rtm_family = family,
                                             .rtm_table = RT_TABLE_MAIN,
                                             .rtm_scope = RT_SCOPE_LINK,
                                             .rtm_type = type}) +
                                   attribute(RTA_OIF, loopbackDevice));
}

/// IPv6 delivers only to addresses that it takes for local, and would refuse their connections
/// before the gateway could answer. So such answers are dropped, ahead of the table of local
/// routes.
std::string silenceIpv6() {
  std::string requests;
  for (const auto& [first, bits] : {std::pair<std::uint8_t, std::uint8_t>{0x20, 3}, {0xFC, 7}}) {
    in6_addr range{};
    range.s6_addr[0] = first;
    requests += request(
        RTM_NEWRULE,
        bytesOf(fib_rule_hdr{.family = AF_INET6, .src_len = bits, .action = FR_ACT_BLACKHOLE}) +
            attribute(FRA_PRIORITY, 1) + attribute(FRA_SRC, range) +
            attribute(FRA_FWMASK, gatewayMark));
  }
  const std::string local =
      bytesOf(fib_rule_hdr{.family = AF_INET6, .table = RT_TABLE_LOCAL, .action = FR_ACT_TO_TBL});
  return requests + request(RTM_NEWRULE, local + attribute(FRA_PRIORITY, 2)) +
         request(RTM_DELRULE, local + attribute(FRA_PRIORITY, 0));
}

/// The kernel has done the work when `send` returns, and has answered only if it failed.
bool perform(const Descriptor& netlink, const std::string& requests) {
  check(send(netlink.get(), requests.data(), requests.size(), 0), action);
  struct {
    nlmsghdr header;
    nlmsgerr failure;
  } answer{};
  if (recv(netlink.get(), &answer, sizeof answer, MSG_DONTWAIT) < 0)
    return errno == EAGAIN;
  errno = -answer.failure.error;
  return false;
}

/// To the loopback address for a stream, and else to every address. Empty on failure.
Descriptor boundSocket(int family, int type, std::uint16_t port) {
  Descriptor made(socket(family, type | SOCK_CLOEXEC, 0));
  const bool stream = type == SOCK_STREAM;
  const sockaddr_in v4{AF_INET, htons(port), {htonl(stream ? INADDR_LOOPBACK : INADDR_ANY)}};
  const sockaddr_in6 v6{AF_INET6, htons(port), 0, stream ? in6addr_loopback : in6addr_any};
  const int fd = made.get();
  const int yes = 1;
  const bool done =
      made && (!stream || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0) &&
      (family == AF_INET ? bind(fd, reinterpret_cast<const sockaddr*>(&v4), sizeof v4) == 0
                         : setsockopt(fd, SOL_IPV6, IPV6_V6ONLY, &yes, sizeof yes) == 0 &&
                               bind(fd, reinterpret_cast<const sockaddr*>(&v6), sizeof v6) == 0) &&
      (!stream || listen(fd, SOMAXCONN) == 0);
  return done ? std::move(made) : Descriptor();
}

} // namespace

void listenOnLoopback(std::uint16_t port, std::vector<Descriptor>& sockets) {
  for (const int family : {AF_INET, AF_INET6})
    if (Descriptor listener = boundSocket(family, SOCK_STREAM, port))
      sockets.push_back(std::move(listener));
    else if (family == AF_INET || (errno != EAFNOSUPPORT && errno != EADDRNOTAVAIL))
      failSystem("listen on the loopback's port", std::to_string(port));
}

std::vector<Descriptor> furnishNetwork(const NetworkNeeds& needs) {
  const Descriptor netlink(
      check(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE), action));
  // IPv4 delivers what this route carries, but answers none of it, since it is not local.
  const std::string address =
      bytesOf(ifaddrmsg{AF_INET, 32, 0, RT_SCOPE_UNIVERSE, loopbackDevice}) +
      attribute(IFA_LOCAL, htonl(sandboxAddress));
  if (!perform(netlink, request(RTM_NEWADDR, address) + defaultRoute(AF_INET, RTN_UNICAST)))
    failSystem(action);
  // A kernel may have no IPv6, or have it switched off. Names are served without it.
  const bool ipv6 = perform(netlink, (needs.ipv6Addresses ? silenceIpv6() : "") +
                                         defaultRoute(AF_INET6, RTN_LOCAL));

  std::vector<Descriptor> sockets;
  for (const int family : {AF_INET, AF_INET6}) {
    if (family == AF_INET6 && !ipv6)
      break;
    sockets.emplace_back(check(socket(family, SOCK_RAW | SOCK_CLOEXEC, IPPROTO_TCP), action));
    check(sockets.emplace_back(boundSocket(family, SOCK_DGRAM, dnsPort)).get(), action);
  }
  for (const std::uint16_t port : needs.localPorts)
    listenOnLoopback(port, sockets);
  return sockets;
}

void enterNetworkOf(int socket) {
  constexpr std::string_view entering = "enter the sandbox's network";
  const Descriptor network(check(ioctl(socket, SIOCGSKNS), entering));
  const Descriptor owner(check(ioctl(network.get(), NS_GET_USERNS), entering));
  check(setns(owner.get(), CLONE_NEWUSER), entering);
  check(setns(network.get(), CLONE_NEWNET), entering);
}

} // namespace ral
