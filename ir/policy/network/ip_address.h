#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ral {

/// In network order. An IPv4 address is held as `::ffff:A.B.C.D`, so the two spellings are equal.
struct IpAddress {
  static constexpr std::uint8_t bits = 128;
  static constexpr std::uint8_t bitsBeforeV4 = 96;

  std::array<std::uint8_t, 16> bytes{};
  auto operator<=>(const IpAddress&) const = default;

  /// From a number in host order.
  static IpAddress v4(std::uint32_t number);
  /// Four decimal numbers with no leading zero, or IPv6 with no brackets and no zone.
  static std::optional<IpAddress> parse(std::string_view text);

  bool isV4() const;
  /// With all but its first `kept` bits cleared.
  IpAddress prefix(unsigned kept) const;
  /// The IPv4 address to which a tunnel or a translator would carry this IPv6 one.
  std::optional<IpAddress> wrapped() const;
  std::string text() const;
};

template <class Wire>
void transfer(Wire& wire, IpAddress& address) {
  for (std::uint8_t& byte : address.bytes)
    wire(byte);
}

/// Each is more guarded than the one before. Documentation ranges are `Public`.
enum class AddressClass : std::uint8_t {
  Public,
  Private,
  Reserved, ///< Unspecified, multicast or broadcast.
  LinkLocal,
  Metadata,
  Loopback
};

/// The later class of the address itself and of the one that it wraps.
AddressClass classify(const IpAddress& address);

} // namespace ral
