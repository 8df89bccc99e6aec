#include "lowering/windows/plan/sid.h"

namespace ral::windows {
namespace {

/// Older than hashed capabilities, and numbered from 1.
constexpr std::array<std::string_view, 3> numberedCapabilities{
    "internetClient", "internetClientServer", "privateNetworkClientServer"};

/// Hashes `name` as UTF-16LE, with the letters from `firstLetter` on put into the other case.
std::string wordsOf(std::string_view name, char firstLetter, std::size_t count, Sha256 sha256) {
  std::string wide;
  for (const char letter : name) {
    const bool changes = letter >= firstLetter && letter < firstLetter + 26;
    wide += {static_cast<char>(changes ? letter ^ 0x20 : letter), '\0'};
  }
  const Digest digest = sha256(wide);
  std::string words;
  for (std::size_t index = 0; index < count; ++index) {
    std::uint32_t word = 0;
    for (std::size_t byte = 0; byte < 4; ++byte)
      word |= std::uint32_t{digest[(4 * index) + byte]} << (8 * byte);
    words += '-' + std::to_string(word);
  }
  return words;
}

} // namespace

std::string verbatim(const Path& path) {
  const std::string native = path.native(Target::Windows);
  return native.starts_with(R"(\\)") ? R"(\\?\UNC)" + native.substr(1) : R"(\\?\)" + native;
}

std::string hashedName(std::string_view prefix, std::string_view text, Sha256 sha256) {
  const Digest digest = sha256(text);
  std::string name(prefix);
  for (std::size_t index = 0; index < digest.size() / 2; ++index)
    name += {"0123456789abcdef"[digest[index] >> 4U], "0123456789abcdef"[digest[index] & 0xFU]};
  return name;
}

std::string capabilitySid(std::string_view name, Sha256 sha256) {
  for (std::size_t index = 0; index < numberedCapabilities.size(); ++index)
    if (name == numberedCapabilities[index])
      return "S-1-15-3-" + std::to_string(index + 1);
  return "S-1-15-3-1024" + wordsOf(name, 'a', 8, sha256);
}

std::string packageSid(std::string_view name, Sha256 sha256) {
  return "S-1-15-2" + wordsOf(name, 'A', 7, sha256);
}

} // namespace ral::windows
