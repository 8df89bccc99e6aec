#pragma once

#include <charconv>
#include <string_view>

namespace ral {

/// The number that `text` begins with, or 0. `atoi` would link a locale into the launcher.
inline int leadingNumber(std::string_view text, int base = 10) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

} // namespace ral
