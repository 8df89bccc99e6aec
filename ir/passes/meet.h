#pragma once

#include "ir/passes/elaborate.h"
#include "ir/passes/stages.h"

namespace ral {

Authority meet(const Authority& a, const Authority& b);

/// Elaborates each layer, and grants their meet.
GrantedStack meetLayers(ProtectedStack stack);

} // namespace ral
