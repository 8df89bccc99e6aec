#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ral {

struct Character {
  char32_t code = 0;
  std::size_t length = 0; ///< 0 where the bytes are not UTF-8.
};

/// Of a text that is not empty.
Character firstCharacter(std::string_view text);

bool isUtf8(std::string_view text);

/// Escapes control characters, bidirectional overrides and stray bytes, so that a terminal shows
/// the text instead of obeying it.
std::string printable(std::string_view text);

/// A JSON string literal. Stray bytes become U+FFFD.
std::string jsonString(std::string_view text);

/// With `a` to `z` in capitals, whatever the locale.
std::string asciiUpper(std::string_view text);

/// The non-empty pieces of `text` between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

} // namespace ral
