#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace ral {

/// Cited as `FILE:LINE`, or as `FILE` alone where `line` is 0.
struct Origin {
  std::uint32_t source = 0; ///< Index into `Policy::sources`.
  std::uint32_t line = 0;
  auto operator<=>(const Origin&) const = default;
};

template <class Wire>
void transfer(Wire& wire, Origin& origin) {
  wire(origin.source, origin.line);
}

/// A rule as its profile says it, and where.
struct Citation {
  std::string rule;
  Origin origin;
};

} // namespace ral
