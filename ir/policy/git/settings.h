#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ral {

/// One entry of a Git settings file.
struct GitSetting {
  /// In lower case, with `*` for a subsection: `remote.*.url`.
  std::string key;
  std::string subsection;
  std::string value;
  auto operator<=>(const GitSetting&) const = default;
};

/// Reads the syntax of git-config(1). Nothing for text that Git would refuse, or that its releases
/// read in different ways.
std::optional<std::vector<GitSetting>> parseGitSettings(std::string_view text);

} // namespace ral
