#pragma once

#include "ir/passes/stages.h"

namespace ral {

/// Admits the allowances that cross a link, and lays the floor on the way: which links the floor
/// trusts depends on the first of them, and which of the rest are harmless depends on the floor.
VettedStack vetLinks(FrozenStack frozen, Resolver& resolver, Diagnostics& diagnostics);

} // namespace ral
