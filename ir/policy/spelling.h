#pragma once

#include "ir/base/words.h"
#include "ir/policy/policy.h"

namespace ral {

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
