#pragma once

#include "lowering/common/lowering.h"

namespace ral {

const Lowering& macosLowering();

} // namespace ral
