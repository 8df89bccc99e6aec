#include "runtime/gateway/linux/port_doors.h"

#include "runtime/gateway/doors/listener.h"
#include "runtime/gateway/relay/relay.h"

namespace ral::gateway {
namespace {

Task::Progress turnAway(const Socket& client) {
  resetOnClose(client.fd());
  return Task::Progress::Ended;
}

class LocalCall : public Connection {
public:
  LocalCall(Gateway& gateway, Descriptor command, std::uint16_t port)
      : Connection(gateway), command_(*this, std::move(command)),
        route_(*this, Endpoint::loopback(port)) {}

  Progress step() override {
    if (relay_)
      return relay_->advance();
    const std::optional<Outcome> outcome = route_.advance();
    if (!outcome)
      return Progress::Waiting;
    if (outcome != Outcome::Connected || !command_)
      return turnAway(command_);
    return relay_.emplace(*this, std::move(command_), route_).advance();
  }

private:
  Socket command_;
  Route route_;
  std::optional<Relay> relay_;
};

class PublishedCall : public Connection {
public:
  PublishedCall(Gateway& gateway, InsideSockets& sockets, Descriptor host, std::uint16_t port)
      : Connection(gateway), host_(*this, std::move(host)),
        dialer_(*this, {loopbackV4, loopbackV6}, port,
                [&sockets](int family) { return sockets.take(family); }) {}

  Progress step() override {
    if (relay_)
      return relay_->advance();
    std::optional<Socket> command = dialer_.advance();
    if (!command)
      return Progress::Waiting;
    if (!*command || !host_)
      return turnAway(host_);
    return relay_.emplace(*this, std::move(*command), std::move(host_)).advance();
  }

private:
  Socket host_;
  Dialer dialer_;
  std::optional<Relay> relay_;
};

} // namespace

void openLocalDoor(Gateway& gateway, Descriptor listener) {
  const std::uint16_t port = SocketAddress::ownOf(listener.get()).port();
  gateway.loop.start<Listener>(gateway, std::move(listener), [&gateway, port](Descriptor command) {
    gateway.loop.start<LocalCall>(gateway, std::move(command), port);
  });
}

void openPublishedDoor(Gateway& gateway, InsideSockets& sockets, Descriptor listener) {
  const std::uint16_t port = SocketAddress::ownOf(listener.get()).port();
  gateway.loop.start<Listener>(gateway, std::move(listener), [&, port](Descriptor host) {
    gateway.loop.start<PublishedCall>(gateway, sockets, std::move(host), port);
  });
}

} // namespace ral::gateway
