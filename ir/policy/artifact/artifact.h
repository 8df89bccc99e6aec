#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// All that passes from `ralc` to `ralrun`.
struct Artifact {
  Projection projection;
  std::string plan; ///< The target's own plan, in its wire form.
};

std::string encodeArtifact(const Artifact& artifact);

/// Throws an `Error` for a truncated, altered, foreign or newer artifact.
Artifact decodeArtifact(std::string_view bytes);

/// Prefixes an encoded body with the header that `decodeArtifact` checks.
std::string sealArtifact(std::string_view body);

inline constexpr std::size_t artifactHeaderSize = 28;

} // namespace ral
