#pragma once

#include "runtime/portable/policy.h"

namespace ral {

/// `text` as a profile would write it: bare where that reads back the same, else quoted. The result
/// is printable.
std::string spellWord(std::string_view text);

/// The tidiest place that names `path`, in a profile's syntax: "`home 'My Tools/bin'".
std::string spellPlace(const Anchors& anchors, Target target, const Path& path);

inline std::string spellPlace(const Policy& policy, const Path& path) {
  return spellPlace(policy.anchors, policy.target, path);
}

} // namespace ral
