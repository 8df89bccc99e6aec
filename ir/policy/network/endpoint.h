#pragma once

#include "ir/policy/network/ip_address.h"

namespace ral {

/// Lower case with no final dot. Nothing unless `text` is a host's name: labels of letters, digits,
/// `-` and `_`, of which the last is not a number, since a resolver reads `0x7f.1` as an address.
std::optional<std::string> normalHostName(std::string_view text);

/// 1 to 65535, in decimal.
std::optional<std::uint16_t> parsePort(std::string_view text);

/// What an entry of `net` names, or what a request asks for. In a request, a wildcard, a range or
/// `anyPort` stands for a member that no narrower entry names.
struct Endpoint {
  enum class Kind : std::uint8_t { Host, Beneath, Public, Address, Local, Publish };
  static constexpr std::uint16_t anyPort = 0;
  static constexpr std::array<std::uint16_t, 2> webPorts{443, 80};

  Kind kind = Kind::Host;
  std::string name;                    ///< Of a `Host`, or what follows `*.`. Already normal.
  IpAddress address;                   ///< The first of an `Address`'s range.
  std::uint8_t bits = IpAddress::bits; ///< How much of `address` the range shares.
  std::optional<std::uint16_t> port;   ///< Nothing for `webPorts`. A request always has one.
  auto operator<=>(const Endpoint&) const = default;

  /// `normalName` comes from `normalHostName`.
  static Endpoint host(std::string normalName, std::uint16_t port) {
    return {.name = std::move(normalName), .port = port};
  }
  static Endpoint at(const IpAddress& address, std::uint16_t port) {
    return {.kind = Kind::Address, .address = address, .port = port};
  }
  /// The request that a `local` entry answers.
  static Endpoint loopback(std::uint16_t port) { return at(IpAddress::v4(0x7f000001), port); }
  /// `NAME`, `*.NAME`, `*`, `ADDRESS` or `ADDRESS/BITS`, and perhaps `:PORT` or `:*`. IPv6 goes in
  /// brackets before a port, unless `/BITS` parts them.
  static std::optional<Endpoint> parse(std::string_view text);

  bool isNamed() const { return kind <= Kind::Public; }
  /// Whether this entry names the host or address of `request`, on whatever port.
  bool coversHost(const Endpoint& request) const;
  bool coversPort(std::uint16_t asked) const;
  bool covers(const Endpoint& request) const {
    return coversPort(request.port.value_or(webPorts[0])) && coversHost(request);
  }
  /// As `parse` reads it; only the port, for `Local` and `Publish`.
  std::string text() const;
};

template <class Wire>
void transfer(Wire& wire, Endpoint& endpoint) {
  wire.bounded(endpoint.kind, Endpoint::Kind::Publish);
  wire(endpoint.name, endpoint.port);
  if (endpoint.kind == Endpoint::Kind::Address) {
    wire(endpoint.address);
    wire.bounded(endpoint.bits, IpAddress::bits);
  }
}

} // namespace ral
