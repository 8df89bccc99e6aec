#include "runtime/gateway/outward/route.h"

#include "runtime/gateway/outward/tunnel.h"
#include "runtime/gateway/protocols/opening.h"

namespace ral::gateway {
namespace {

/// Behind a proxy, the host's resolver may never answer.
constexpr std::chrono::seconds patienceWithResolver(2);
constexpr std::chrono::seconds patienceWithProxy(60);

} // namespace

Route::Route(Connection& connection, Endpoint destination)
    : connection_(connection), gateway_(connection.gateway()), destination_(std::move(destination)),
      proxy_(gateway_.proxies.proxyFor(destination_)) {}

std::optional<Outcome> Route::advance() {
  std::optional<Outcome> outcome;
  if (stage_ == Stage::Judging)
    outcome = judge();
  if (!outcome && stage_ == Stage::Resolving)
    outcome = vetAddresses();
  if (!outcome && stage_ == Stage::FindingProxy)
    outcome = findProxy();
  if (!outcome && stage_ == Stage::Dialling)
    outcome = dial();
  if (!outcome && stage_ == Stage::Tunnelling)
    outcome = tunnel();
  return outcome;
}

Outcome Route::refuse(const std::string& why) const {
  gateway_.tally.refuse(hostOf(destination_), *destination_.port, why);
  return Outcome::Refused;
}

std::optional<Outcome> Route::judge() {
  if (!gateway_.rules.allows(destination_))
    return refuse({});
  if (proxy_ && !proxy_->fault.empty())
    return refuse(proxy_->fault);
  if (destination_.isNamed()) {
    lookup_ = gateway_.resolver.lookUp(destination_.name, connection_.id());
    deadline_ = Clock::now() + patienceWithResolver;
    stage_ = Stage::Resolving;
  } else if (proxy_) {
    stage_ = Stage::FindingProxy;
  } else {
    std::vector<IpAddress> addresses{destination_.address};
    // A server on `localhost` may be listening at either.
    if (destination_.address == loopbackV4 &&
        gateway_.rules.allows(Endpoint::at(loopbackV6, *destination_.port)))
      addresses.push_back(loopbackV6);
    dialer_.emplace(connection_, std::move(addresses), *destination_.port);
    stage_ = Stage::Dialling;
  }
  return std::nullopt;
}

std::optional<Outcome> Route::vetAddresses() {
  std::vector<IpAddress> permitted;
  if (lookup_->done) {
    std::optional<IpAddress> barred;
    for (const IpAddress& address : lookup_->addresses)
      if (gateway_.rules.mayDial(destination_, address, lookup_->hostsOwn))
        permitted.push_back(address);
      else
        barred = address;
    // A proxy might pick any of them.
    if (barred && (proxy_ || permitted.empty()))
      return refuse("it resolves to " + barred->text() +
                    ", which needs an `address or `local entry");
  } else if (!proxy_) {
    return std::nullopt;
  } else if (Clock::now() < deadline_) {
    connection_.setAlarm(deadline_);
    return std::nullopt;
  }
  lookup_.reset();
  if (!proxy_)
    dialer_.emplace(connection_, std::move(permitted), *destination_.port);
  stage_ = proxy_ ? Stage::FindingProxy : Stage::Dialling;
  return std::nullopt;
}

std::optional<Outcome> Route::findProxy() {
  const Endpoint& server = proxy_->server;
  if (server.isNamed() && !lookup_)
    lookup_ = gateway_.resolver.lookUp(server.name, connection_.id());
  if (lookup_ && !lookup_->done)
    return std::nullopt;
  dialer_.emplace(connection_, lookup_ ? lookup_->addresses : std::vector{server.address},
                  *server.port);
  stage_ = Stage::Dialling;
  return std::nullopt;
}

std::optional<Outcome> Route::dial() {
  std::optional<Socket> connected = dialer_->advance();
  if (!connected)
    return std::nullopt;
  server_ = std::move(*connected);
  dialer_.reset();
  if (!server_)
    return proxy_ ? refuse("the upstream proxy cannot be reached") : Outcome::Unreachable;
  if (!proxy_)
    return Outcome::Connected;
  connection_.setAlarm(deadline_ = Clock::now() + patienceWithProxy);
  stage_ = Stage::Tunnelling;
  return std::nullopt;
}

std::optional<Outcome> Route::tunnel() {
  const bool open = server_.receive(heard_, longestOpening);
  Tunnel progress = negotiate(*proxy_, destination_, heard_);
  if (progress.state == Tunnel::State::Declined)
    return refuse(progress.text);
  if (progress.state == Tunnel::State::Open) {
    heard_ = std::move(progress.text);
    return Outcome::Connected;
  }
  const std::size_t said = std::exchange(said_, progress.requests.size());
  if (!open || heard_.size() == longestOpening || Clock::now() >= deadline_ ||
      !server_.sendWhole(std::string_view(progress.requests).substr(said)))
    return refuse("the upstream proxy did not answer");
  return std::nullopt;
}

} // namespace ral::gateway
