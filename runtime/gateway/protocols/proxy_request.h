#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ral::gateway {

/// How far a client has come in asking a proxy for a connection, by HTTP or SOCKS5.
struct ProxyRequest {
  enum class State : std::uint8_t { Unfinished, Rejected, Complete };
  enum class Form : std::uint8_t { Connect, PlainHttp, Socks };
  State state = State::Unfinished;
  Form form = Form::Connect;
  std::string replies; ///< All that the client is owed so far.
  std::string host;    ///< An unchecked name, or an address as text.
  std::uint16_t port = 0;
  std::string forServer;
};

/// The user name that goes with the token.
inline constexpr std::string_view proxyUser = "ralrun";

/// `bytes` is all that the client has sent. Without `token` as its password it is rejected.
ProxyRequest readProxyRequest(std::string_view bytes, std::string_view token);

enum class Outcome : std::uint8_t { Connected, Refused, Unreachable };

std::string lastReply(ProxyRequest::Form form, Outcome outcome);

} // namespace ral::gateway
