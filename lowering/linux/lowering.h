#pragma once

#include "lowering/common/lowering.h"

namespace ral {

const Lowering& linuxLowering();

} // namespace ral
