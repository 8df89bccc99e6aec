#pragma once

#include "runtime/gateway/gateway.h"
#include "runtime/gateway/outward/dialer.h"
#include "runtime/gateway/protocols/proxy_request.h"

namespace ral::gateway {

/// The only way out: judges a destination, resolves it, vets the addresses and connects.
class Route {
public:
  Route(Connection& connection, Endpoint destination);

  /// Nothing while it waits. A refusal has been tallied.
  std::optional<Outcome> advance();

  const Endpoint& destination() const { return destination_; }
  /// Once it is `Connected`: the socket, and what has already been read from it.
  Socket takeServer() { return std::move(server_); }
  const std::string& greeting() const { return heard_; }

private:
  enum class Stage : std::uint8_t { Judging, Resolving, FindingProxy, Dialling, Tunnelling };

  std::optional<Outcome> judge();
  std::optional<Outcome> vetAddresses();
  std::optional<Outcome> findProxy();
  std::optional<Outcome> dial();
  std::optional<Outcome> tunnel();
  Outcome refuse(const std::string& why) const;

  Connection& connection_;
  Gateway& gateway_;
  Endpoint destination_;
  const UpstreamProxy* proxy_;
  Stage stage_ = Stage::Judging;
  std::shared_ptr<const Lookup> lookup_;
  std::optional<Dialer> dialer_;
  Clock::time_point deadline_;
  Socket server_;
  std::string heard_;
  std::size_t said_ = 0;
};

} // namespace ral::gateway
