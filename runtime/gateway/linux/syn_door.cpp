#include "runtime/gateway/linux/syn_door.h"

#include "runtime/gateway/protocols/tcp.h"
#include "runtime/gateway/relay/relay.h"
#include "runtime/linux/system/sandbox_network.h"

#include <cerrno>
#include <linux/filter.h>
#include <netinet/tcp.h>

namespace ral::gateway {
namespace {

constexpr int synsInOneTurn = 1024;

/// Spares the gateway a copy of every other segment. Only for IPv4 is there an IP header to skip.
Descriptor keepingOnlySyns(Descriptor raw) {
  constexpr std::uint32_t destinationOffset = 16, flagsOffset = 13, headers = 128;
  sock_filter program[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, destinationOffset),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, sandboxAddress, 5, 0),
                           BPF_STMT(BPF_LDX | BPF_B | BPF_MSH, 0),
                           BPF_STMT(BPF_LD | BPF_B | BPF_IND, flagsOffset),
                           BPF_STMT(BPF_ALU | BPF_AND | BPF_K, TH_SYN | TH_ACK),
                           BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, TH_SYN, 0, 1),
                           BPF_STMT(BPF_RET | BPF_K, headers),
                           BPF_STMT(BPF_RET | BPF_K, 0)};
  const std::span used =
      std::span(program).subspan(SocketAddress::ownOf(raw.get()).family() == AF_INET ? 0 : 3);
  const sock_fprog filter{static_cast<unsigned short>(used.size()), used.data()};
  check(setsockopt(raw.get(), SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter),
        "watch the sandbox's network");
  return raw;
}

bool bindBesideServers(int socket, const SocketAddress& address) {
  if (bind(socket, address.get(), address.size()) == 0)
    return true;
  // The command listens on that port of every address. Only a socket under repair may share it.
  return errno == EADDRINUSE && setOption(socket, IPPROTO_TCP, TCP_REPAIR) &&
         bind(socket, address.get(), address.size()) == 0 &&
         setOption(socket, IPPROTO_TCP, TCP_REPAIR, 0) &&
         setOption(socket, SOL_SOCKET, SO_REUSEADDR);
}

void refuse(const PacketSocket& raw, const Packet& packet, const tcp::Syn& syn) {
  raw.reply(packet,
            tcp::refusalOf(syn, bytesOf(packet.source.address()) + bytesOf(packet.destination)));
}

} // namespace

class SynDoor::Call : public Connection {
public:
  Call(SynDoor& door, Packet packet, tcp::Syn syn, Attempts::iterator attempt)
      : Connection(door.gateway_), door_(door), attempts_(door.attempts_), attempt_(attempt),
        packet_(std::move(packet)), syn_(syn),
        route_(*this, door.destinationOf(packet_.destination, syn.destinationPort)) {}
  ~Call() override { attempts_->erase(attempt_); }

  Progress step() override {
    if (relay_)
      return relay_->advance();
    const std::optional<Outcome> outcome = route_.advance();
    if (gateway().finishing)
      return Progress::Ended;
    if (!outcome)
      return Progress::Waiting;
    const SocketAddress wanted(packet_.destination, syn_.destinationPort);
    Descriptor inside =
        outcome == Outcome::Connected ? door_.sockets_.take(wanted.family()) : Descriptor();
    if (!inside || !bindBesideServers(inside.get(), wanted)) {
      refuse(door_.raw_, packet_, syn_);
      return Progress::Ended;
    }
    // Should an earlier connection still have these ports, the command sends its SYN again.
    if (!beginConnecting(inside.get(), {packet_.source.address(), syn_.sourcePort}))
      return Progress::Ended;
    Socket command(*this, std::move(inside));
    if (!command)
      return Progress::Ended;
    relay_.emplace(*this, std::move(command), route_);
    return Progress::Waiting;
  }

private:
  SynDoor& door_;
  std::shared_ptr<Attempts> attempts_;
  Attempts::iterator attempt_;
  Packet packet_;
  tcp::Syn syn_;
  Route route_;
  std::optional<Relay> relay_;
};

SynDoor::SynDoor(Gateway& gateway, const StandIns& standIns, InsideSockets& sockets, Descriptor raw)
    : Task(gateway.loop), gateway_(gateway), standIns_(standIns), sockets_(sockets),
      raw_(*this, keepingOnlySyns(std::move(raw))) {}

Endpoint SynDoor::destinationOf(const IpAddress& address, std::uint16_t port) const {
  if (const std::string* name = standIns_.nameOf(address))
    return Endpoint::host(*name, port);
  Endpoint literal = Endpoint::at(address, port);
  if (gateway_.rules.allows(literal))
    return literal;
  const std::vector<std::string> names = gateway_.resolver.listedNamesOf(address);
  for (const std::string& name : names)
    if (Endpoint named = Endpoint::host(name, port); gateway_.rules.allows(named))
      return named;
  return names.empty() ? literal : Endpoint::host(names.front(), port);
}

void SynDoor::hear(Packet packet) {
  const IpAddress& address = packet.destination;
  const bool isOwn = address == IpAddress::v4(sandboxAddress) || address == loopbackV6 ||
                     (address.isV4() && classify(address) == AddressClass::Loopback);
  const std::size_t ipHeader = address.isV4() ? 4 * (packet.payload[0] & 0xF) : 0;
  const std::optional<tcp::Syn> syn = tcp::parseSyn(
      std::string_view(packet.payload).substr(std::min(ipHeader, packet.payload.size())));
  if (isOwn || !syn)
    return;
  const Attempts::value_type attempt{address, syn->sourcePort, syn->sequence};
  if (attempts_->contains(attempt))
    return;
  // To the rules, port 0 is every port.
  if (gateway_.isFull() || syn->destinationPort == 0)
    refuse(raw_, packet, *syn);
  else
    loop().start<Call>(*this, std::move(packet), *syn, attempts_->insert(attempt).first);
}

Task::Progress SynDoor::step() {
  for (int heard = 0; heard < synsInOneTurn; ++heard) {
    std::optional<Packet> packet = raw_.receive();
    if (!packet)
      return Progress::Waiting;
    hear(std::move(*packet));
  }
  yield();
  return Progress::Waiting;
}

} // namespace ral::gateway
