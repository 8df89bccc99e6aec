#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Takes out of Linux's floor what it does not give of /etc: the files that not every user may
/// read, and those known to hold tokens. An allowance still gives them. Returns those that this
/// user could open, which the launch must cover.
std::vector<Path> narrowFloor(const Projection& projection, Judge& judge, const FileSystem& files);

} // namespace ral
