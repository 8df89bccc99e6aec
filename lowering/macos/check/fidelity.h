#pragma once

#include "lowering/common/lowering.h"

namespace ral::macos {

std::vector<FidelityNote> fidelityOf(const BoundPolicy& bound);

} // namespace ral::macos
