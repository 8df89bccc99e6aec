#include "ir/base/text.h"

#include <algorithm>

namespace ral {

Character firstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80)
    return {lead, 1};
  const std::size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length)
    return {};
  char32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80)
      return {};
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr char32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
    return {};
  return {code, length};
}

namespace {

bool steersTerminal(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string hex(char32_t value, int digits) {
  std::string text;
  while (digits-- > 0)
    text += "0123456789abcdef"[(value >> (4 * digits)) & 0xFU];
  return text;
}

std::string escape(char32_t code) {
  switch (code) {
  case '\n':
    return "\\n";
  case '\r':
    return "\\r";
  case '\t':
    return "\\t";
  default:
    return code < 0x80 ? "\\x" + hex(code, 2) : "\\u{" + hex(code, 4) + "}";
  }
}

/// Rebuilds `text` from `spell(character, its bytes)`.
template <class Spell>
std::string respell(std::string_view text, Spell spell) {
  std::string result;
  while (!text.empty()) {
    const Character character = firstCharacter(text);
    const std::string_view bytes = text.substr(0, std::max<std::size_t>(character.length, 1));
    result += spell(character, bytes);
    text.remove_prefix(bytes.size());
  }
  return result;
}

} // namespace

bool isUtf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = firstCharacter(text).length;
    if (length == 0)
      return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string printable(std::string_view text) {
  return respell(text, [](Character character, std::string_view bytes) {
    if (character.length == 0)
      return "\\x" + hex(static_cast<unsigned char>(bytes.front()), 2);
    return steersTerminal(character.code) ? escape(character.code) : std::string(bytes);
  });
}

std::string jsonString(std::string_view text) {
  const auto spell = [](Character character, std::string_view bytes) {
    if (character.length == 0)
      return std::string("\\ufffd");
    if (steersTerminal(character.code))
      return "\\u" + hex(character.code, 4);
    return (bytes == "\"" || bytes == "\\" ? "\\" : "") + std::string(bytes);
  };
  return '"' + respell(text, spell) + '"';
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (end > 0)
      pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string asciiUpper(std::string_view text) {
  std::string upper(text);
  for (char& letter : upper)
    if (letter >= 'a' && letter <= 'z')
      letter = static_cast<char>(letter - 'a' + 'A');
  return upper;
}

} // namespace ral
