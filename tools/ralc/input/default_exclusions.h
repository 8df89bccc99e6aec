#pragma once

#include "ir/profile.h"

namespace ral {

/// A fragment with all that `profile` excludes and nothing that it allows. Its `cwd` places are
/// made absolute where a `folder` is given, for a launch that starts somewhere else.
Profile exclusionsOf(Profile profile, const std::optional<Path>& folder);

} // namespace ral
