#pragma once

#include "runtime/gateway/outward/upstream.h"

namespace ral::gateway {

/// How far an upstream proxy has come in opening a connection.
struct Tunnel {
  enum class State : std::uint8_t { Unfinished, Declined, Open };
  State state = State::Unfinished;
  std::string requests; ///< All that the proxy is owed so far.
  std::string text;     ///< Why it declined, or what the server has already said.
};

/// `replies` is all that the proxy has sent.
Tunnel negotiate(const UpstreamProxy& proxy, const Endpoint& destination, std::string_view replies);

} // namespace ral::gateway
