#pragma once

#include "ir/diagnostics/diagnostic.h"

#include <algorithm>
#include <array>

namespace ral {

inline constexpr std::array<std::string_view, 6> baseNames{"dangerous", "reasonable", "edit-only",
                                                           "read-only", "minimal",    "confined"};
inline constexpr std::string_view defaultBase = "reasonable";

constexpr bool isBaseName(std::string_view name) {
  return std::ranges::find(baseNames, name) != baseNames.end();
}

/// The text of a built-in base, cited by its name. Null if there is none of that name.
std::shared_ptr<const SourceFile> baseSource(std::string_view name);

} // namespace ral
