#pragma once

#include "ir/passes/elaborate.h"

namespace ral {

Authority meet(const Authority& a, const Authority& b);

/// The stack with the grants of its layers' meet and of its floor. Support is still to be added.
Projection meetLayers(Policy policy, const std::vector<Authority>& layers);

} // namespace ral
