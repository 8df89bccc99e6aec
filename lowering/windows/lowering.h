#pragma once

#include "lowering/common/lowering.h"

namespace ral {

const Lowering& windowsLowering();

} // namespace ral
