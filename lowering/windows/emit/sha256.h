#pragma once

#include "lowering/windows/plan/sid.h"

namespace ral::windows {

Digest llvmSha256(std::string_view bytes);

} // namespace ral::windows
