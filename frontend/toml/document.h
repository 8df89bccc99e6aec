#pragma once

#include "frontend/reporter.h"

namespace ral {

/// A TOML value and where it was written. Only document.cpp sees toml++, which is slow to compile.
struct TomlNode {
  enum class Kind : std::uint8_t { String, Boolean, Array, Table, Other };

  Kind kind = Kind::Other;
  Extent extent;
  std::string key; ///< In its table.
  Extent keyExtent;
  std::string text;               ///< Of a `String`.
  bool flag = false;              ///< Of a `Boolean`.
  std::vector<TomlNode> children; ///< A table's are sorted by key.
};

/// Abandons the reporter's file at its first syntax error.
TomlNode parseToml(Reporter& reporter);

/// `text`, which must be UTF-8, as a TOML string on one line.
std::string tomlString(std::string_view text);

} // namespace ral
