#pragma once

#include "ir/passes/stages.h"

namespace ral {

/// Sets `restrictsFs` and `restrictsExec`: an axis restricts unless it denotes everything.
ActivatedStack activate(VettedStack stack);

} // namespace ral
