#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Sets `restrictsFs` and `restrictsExec`: an axis restricts unless it denotes everything.
void activate(Policy& policy, const Judge& judge);

} // namespace ral
