#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// What the `policy` and `json` formats call each `RuleKind` and each `LayerRole`.
inline constexpr std::array<std::string_view, 15> ruleKindNames{
    "read",          "write",      "run-file",         "run-dir",       "run-name",
    "floor",         "deny",       "deny-write",       "deny-run-file", "deny-run-dir",
    "deny-run-name", "deny-match", "deny-write-match", "guard-git",     "guard-gitdir"};
inline constexpr std::array<std::string_view, 5> layerRoleNames{"base", "restriction", "protection",
                                                                "self", "guard"};

/// What the `policy` format calls a veto that `yieldsToSh`.
inline constexpr std::string_view yieldingVetoName = "deny-run-name-unless-sh";

constexpr std::string_view nameOf(RuleKind kind) {
  return ruleKindNames[static_cast<std::size_t>(kind)];
}
constexpr std::string_view nameOf(LayerRole role) {
  return layerRoleNames[static_cast<std::size_t>(role)];
}

/// The name of each bit of `Grant::Rights`, lowest first.
inline constexpr std::array<std::string_view, 4> rightNames{"read", "write", "run-dir", "run-file"};

/// The entries of `names` whose bits are set.
template <std::size_t Size>
std::vector<std::string> namesOfBits(unsigned bits,
                                     const std::array<std::string_view, Size>& names) {
  std::vector<std::string> chosen;
  for (std::size_t bit = 0; bit < Size; ++bit)
    if (((bits >> bit) & 1U) != 0)
      chosen.emplace_back(names[bit]);
  return chosen;
}

} // namespace ral
