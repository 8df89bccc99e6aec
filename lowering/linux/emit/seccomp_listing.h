#pragma once

#include "ir/base/target.h"

#include <string>

namespace ral {

/// The filter as text. Each verdict is found by running the assembled program.
std::string seccompListing(Arch arch);

} // namespace ral
