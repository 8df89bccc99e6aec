#pragma once

#include "ir/base/resolver.h"

namespace ral {

/// The files that run when a program asks for `sh`.
std::vector<Path> filesBehindSh(Resolver& resolver);

} // namespace ral
