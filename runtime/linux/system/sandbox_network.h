#pragma once

#include "runtime/posix/descriptor.h"

#include <cstdint>
#include <vector>

namespace ral {

/// The sandbox's own address, 198.18.0.1. Those after it stand for names.
inline constexpr std::uint32_t sandboxAddress = 0xC6120001;
/// Only a socket with this mark can answer from a foreign IPv6 address.
inline constexpr int gatewayMark = 1;
inline constexpr std::uint16_t dnsPort = 53;

/// What a sandbox's network needs for a gateway to serve it.
struct NetworkNeeds {
  bool ipv6Addresses = false; ///< Some IPv6 address is allowed as such.
  std::vector<std::uint16_t> localPorts;
};

template <class Wire>
void transfer(Wire& wire, NetworkNeeds& needs) {
  wire(needs.ipv6Addresses, needs.localPorts);
}

/// Routes every address to this network's loopback, which must be up, and opens the gateway's
/// sockets there: raw ones for connections, UDP ones for DNS, and listeners on the local ports.
std::vector<Descriptor> furnishNetwork(const NetworkNeeds& needs);

/// Moves this process, which must have one thread, into the network of `socket` and the user
/// namespace that owns it.
void enterNetworkOf(int socket);

/// Adds a listener on 127.0.0.1, and one on ::1 if there is such an address.
void listenOnLoopback(std::uint16_t port, std::vector<Descriptor>& sockets);

} // namespace ral
