#pragma once

#include "ir/base/words.h"
#include "ir/policy/policy.h"

namespace ral {

/// `ssh-agent is frozen as this path, so that every pass and question treats it as any other place.
/// A launch puts the socket in its stead.
inline constexpr std::string_view sshAgentPlace = "/$SSH_AUTH_SOCK";
inline constexpr std::string_view sshAgentVariable = sshAgentPlace.substr(2);

/// The deepest anchor that holds `path`, and the path to write after its tag.
std::pair<Anchor, std::string> tidiestPlace(const Anchors& anchors, Target target,
                                            const Path& path);

/// A place in a profile's syntax: "`home 'My Tools/bin'".
std::string spellPlace(Anchor anchor, std::string_view text);

/// A whole `match` entry, given the spelling of its `under`.
std::string spellMatch(std::string_view under, const NamePattern& pattern);

inline std::string spellPlace(const Policy& policy, const Path& path) {
  const auto [anchor, text] = tidiestPlace(policy.anchors, policy.target, path);
  return spellPlace(anchor, text);
}

} // namespace ral
