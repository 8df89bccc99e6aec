#pragma once

#include "lowering/common/lowering.h"

namespace ral::windows {

std::vector<FidelityNote> fidelityOf(const BoundPolicy& bound);

} // namespace ral::windows
