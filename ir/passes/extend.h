#pragma once

#include "ir/roles.h"

namespace ral {

/// The ceiling of a stack. An axis that `base` omits stays "everything", less the fragment's
/// exclusions; the fragment's allowances are kept there, since running them reads them.
Capabilities extend(Capabilities base, Fragment fragment);

} // namespace ral
