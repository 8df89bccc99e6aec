#pragma once

#include "ir/base/name_pattern.h"

namespace ral {

inline constexpr std::string_view manifestFileName = "ralc.toml";
/// Where `ralc build` puts a manifest's artifacts, beside it.
inline constexpr std::string_view outputFolderName = "ralc-out";

/// The usual names of manifests, profiles and artifacts.
inline NamePattern policyFileNames() {
  return {{"*.ral", "*.ralx", std::string(manifestFileName)}};
}

} // namespace ral
