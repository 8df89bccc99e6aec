#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ral::macos {

/// A datum of the Scheme that SBPL is written in.
struct Expression {
  enum class Kind : std::uint8_t { Symbol, String, List };
  Kind kind = Kind::List;
  std::string text;
  std::vector<Expression> items;
};

/// Throws an `Error` if `text` is not a sequence of lists, symbols and ordinary strings.
std::vector<Expression> readExpressions(std::string_view text);

} // namespace ral::macos
