#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ral::gateway::tcp {

/// The segment that asks for a connection.
struct Syn {
  std::uint16_t sourcePort = 0;
  std::uint16_t destinationPort = 0;
  std::uint32_t sequence = 0;
};

/// Nothing for any other segment.
std::optional<Syn> parseSyn(std::string_view segment);

/// The segment that refuses it. `addresses` has the bytes of both ends, for the checksum.
std::string refusalOf(const Syn& syn, std::string_view addresses);

} // namespace ral::gateway::tcp
