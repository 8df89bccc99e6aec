#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ral::gateway::dns {

inline constexpr std::uint16_t addressRecord = 1, ipv6Record = 28;

enum class Status : std::uint8_t { Found = 0, Failed = 2, NoSuchName = 3 };

struct Query {
  std::uint16_t id = 0;
  std::uint16_t type = 0;
  std::string name;     ///< Unchecked, but for a dot within a label, which becomes `?`.
  std::string question; ///< As it came, for the answer to repeat.
};

/// Nothing for anything but a standard query with one question.
std::optional<Query> parseQuery(std::string_view packet);

/// `address` is the four bytes of the one record, or empty for none.
std::string answer(const Query& query, Status status, std::string_view address = {});

} // namespace ral::gateway::dns
