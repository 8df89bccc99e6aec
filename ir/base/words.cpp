#include "ir/base/words.h"

#include "ir/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace ral {
namespace {

bool isBareWord(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/+@-";
  constexpr std::array<std::string_view, 4> reserved{"let", "return", "true", "false"};
  const bool likeNumber = text.find_first_not_of("0123456789._+-eE") == std::string_view::npos &&
                          text.find_first_of("0123456789") != std::string_view::npos;
  return !text.empty() && text.find_first_not_of(plain) == std::string_view::npos && !likeNumber &&
         !text.starts_with("...") && std::ranges::find(reserved, text) == reserved.end();
}

/// The first UTF-8 character of `text`, or its first byte if that begins none.
std::string_view firstCharacter(std::string_view text) {
  for (std::size_t size = 1; size <= std::min<std::size_t>(4, text.size()); ++size)
    if (isUtf8(text.substr(0, size)))
      return text.substr(0, size);
  return text.substr(0, 1);
}

std::string escape(std::string_view character) {
  unsigned code = static_cast<unsigned char>(character.front());
  if (character.size() > 1)
    code &= 0xFFU >> (character.size() + 1);
  for (const char continuation : character.substr(1))
    code = (code << 6) | (static_cast<unsigned char>(continuation) & 0x3FU);
  std::array<char, 8> digits{};
  const std::string hex(digits.data(),
                        std::to_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr);
  return character.size() == 1 ? (code < 16 ? "\\x0" : "\\x") + hex : "\\u{" + hex + '}';
}

std::string doubleQuoted(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::string_view character = firstCharacter(text);
    text.remove_prefix(character.size());
    if (character.find_first_of("\\\"$!~") != std::string_view::npos)
      quoted.append("\\").append(character);
    else if (printable(character) == character)
      quoted += character;
    else
      quoted += escape(character);
  }
  return quoted + '"';
}

} // namespace

std::string spellWord(std::string_view text) {
  if (isBareWord(text))
    return std::string(text);
  if (text.find('\'') == std::string_view::npos && printable(text) == text)
    return "'" + std::string(text) + "'";
  return doubleQuoted(text);
}

} // namespace ral
