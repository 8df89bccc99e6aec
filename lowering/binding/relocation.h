#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Moves each anchored rule and grant to where it lies under these folders. Consults no machine,
/// and leaves the grants unsorted.
void rebase(Projection& projection, const Path& cwd, const Path& home, const Path& tempdir);

/// Binds a relocatable projection to the launching host: `cwd` as given, and the home, temporary
/// folder and floor of `resolver`'s machine. Throws an `Error` where the result would not mean what
/// a fresh build there means.
Projection relocate(Projection built, const Path& cwd, Resolver& resolver, Fold fold = nullptr);

} // namespace ral
