#pragma once

#include <cstdint>
#include <string>

namespace ral {

/// What one run asked of one port of one host, as the gateway counted it. Its texts are raw.
struct HostTraffic {
  std::string host;       ///< A name, or an address with no brackets.
  std::uint16_t port = 0; ///< 0 for a lookup.
  std::uint64_t refused = 0;
  std::uint64_t connections = 0;
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
  std::string why; ///< Of a refusal that the host's name and port do not explain.
};

template <class Wire>
void transfer(Wire& wire, HostTraffic& traffic) {
  wire(traffic.host, traffic.port, traffic.refused, traffic.connections, traffic.sent,
       traffic.received, traffic.why);
}

} // namespace ral
