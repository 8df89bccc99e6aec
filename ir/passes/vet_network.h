#pragma once

#include "ir/diagnostics/diagnostic.h"
#include "ir/policy/policy.h"

namespace ral {

/// Refuses a host that an extension allows over `offline`, where it could never be reached. Going
/// offline afterwards, or in another layer, is only a way to narrow.
void vetNetwork(const Policy& policy, Diagnostics& diagnostics);

} // namespace ral
