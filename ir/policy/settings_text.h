#pragma once

// The settings files of development tools, in whichever of INI, TOML, YAML, Java properties and
// XML.

#include <string>
#include <string_view>

namespace ral {

inline constexpr std::size_t largestSettingsFile = 1 << 16;

struct SettingsLine {
  std::string_view key;
  std::string_view value;
};
/// Both are trimmed. A line with no separator is all key.
SettingsLine splitSetting(std::string_view line);

/// `text` less each setting that is named like a credential, each URL's login, and each long
/// random word. A setting that only names a variable stays.
std::string withoutTokens(std::string_view text);

/// Whether anything but the comments of XML, which often hold examples, would go.
bool holdsTokens(std::string_view text);

} // namespace ral
