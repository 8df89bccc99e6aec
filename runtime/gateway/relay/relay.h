#pragma once

#include "runtime/gateway/outward/route.h"
#include "runtime/gateway/relay/inspector.h"

namespace ral::gateway {

/// Carries both directions of a connection, with their ends and their failures.
class Relay {
public:
  /// For the command's connection, along a route that is connected. `heard` is from the command.
  Relay(Connection& connection, Socket command, Route& route, std::string heard = {});
  /// For a connection that the host has made to the command, which is not tallied.
  Relay(Connection& connection, Socket command, Socket host);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  Task::Progress advance();

private:
  Relay(Connection& connection, Socket command, Socket peer, HostTraffic* row);
  Task::Progress reset() const;
  void watchIfOld();

  Connection& connection_;
  Socket command_;
  Socket peer_;
  HostTraffic untallied_;
  Stream outward_;
  Stream inward_;
  std::optional<Inspector> inspector_;
  std::optional<Clock::time_point> old_;
  bool established_ = false;
};

} // namespace ral::gateway
