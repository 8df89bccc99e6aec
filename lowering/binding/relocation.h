#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Binds a relocatable projection to the launching host: `cwd` as given, and the home, temporary
/// folder and floor of `resolver`'s machine. Throws an `Error` where the result would not mean what
/// a fresh build there means.
Projection relocate(Projection built, const Path& cwd, Resolver& resolver, Fold fold = nullptr);

} // namespace ral
