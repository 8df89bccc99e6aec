#include "runtime/gateway/doors/proxy_door.h"

#include "runtime/gateway/doors/listener.h"
#include "runtime/gateway/protocols/opening.h"
#include "runtime/gateway/relay/relay.h"

#include <sys/random.h>
#include <unistd.h>

namespace ral::gateway {
namespace {

/// Any process on the machine can connect, and must not hold a place for long without the token.
constexpr std::chrono::seconds patience(10);

/// The kernel takes the unspecified address for the loopback, so the rules must too.
bool meansLoopback(const Endpoint& wanted) {
  return wanted.isNamed() ? wanted.name == "localhost"
                          : wanted.address == IpAddress{} || wanted.address == IpAddress::v4(0);
}

class ProxyConnection : public Connection {
public:
  ProxyConnection(Gateway& gateway, Descriptor client, std::string token)
      : Connection(gateway), client_(*this, std::move(client)), token_(std::move(token)) {
    setAlarm(deadline_);
  }

  Progress step() override {
    if (relay_)
      return relay_->advance();
    if (!client_ || gateway().finishing || (!route_ && !hearRequest()))
      return Progress::Ended;
    const std::optional<Outcome> outcome = route_ ? route_->advance() : std::nullopt;
    if (!outcome)
      return Progress::Waiting;
    if (!client_.sendWhole(lastReply(request_.form, *outcome)) || outcome != Outcome::Connected)
      return Progress::Ended;
    return relay_.emplace(*this, std::move(client_), *route_, std::move(request_.forServer))
        .advance();
  }

private:
  /// False if nothing will come of it.
  bool hearRequest() {
    const bool open = client_.receive(heard_, longestOpening);
    const std::size_t replied = request_.replies.size();
    request_ = readProxyRequest(heard_, token_);
    if (!client_.sendWhole(std::string_view(request_.replies).substr(replied)))
      return false;
    if (request_.state != ProxyRequest::State::Complete)
      return request_.state == ProxyRequest::State::Unfinished && open && Clock::now() < deadline_;

    std::string().swap(heard_);
    if (const std::optional<Endpoint> wanted = endpointOf(request_.host, request_.port)) {
      route_.emplace(*this, meansLoopback(*wanted) ? Endpoint::loopback(request_.port) : *wanted);
      return true;
    }
    gateway().tally.refuse(request_.host, request_.port, "it is not a host's name");
    client_.sendWhole(lastReply(request_.form, Outcome::Refused));
    return false;
  }

  Socket client_;
  std::string token_;
  Clock::time_point deadline_ = Clock::now() + patience;
  std::string heard_;
  ProxyRequest request_;
  std::optional<Route> route_;
  std::optional<Relay> relay_;
};

std::string newToken() {
  unsigned char bytes[32];
  check(getentropy(bytes, sizeof bytes), "make a token");
  std::string token;
  for (const unsigned char byte : bytes)
    token += static_cast<char>('a' + byte % 16);
  return token;
}

} // namespace

std::string openProxyDoor(Gateway& gateway) {
  Descriptor socket = streamSocket(AF_INET);
  const SocketAddress anyPort(loopbackV4, 0);
  check(bind(socket.get(), anyPort.get(), anyPort.size()), "listen on the loopback");
  check(listen(socket.get(), SOMAXCONN), "listen on the loopback");
  const std::uint16_t port = SocketAddress::ownOf(socket.get()).port();
  const std::string token = newToken();
  gateway.loop.start<Listener>(gateway, std::move(socket), [&gateway, token](Descriptor client) {
    gateway.loop.start<ProxyConnection>(gateway, std::move(client), token);
  });
  return "http://" + std::string(proxyUser) + ':' + token + "@127.0.0.1:" + std::to_string(port);
}

} // namespace ral::gateway
