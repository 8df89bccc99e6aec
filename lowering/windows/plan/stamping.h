#pragma once

#include "lowering/windows/plan/container.h"
#include "lowering/windows/plan/machine.h"

namespace ral::windows {

/// Registers the container, makes each stamp that is not already in place, then looks at all that
/// is excluded. Throws an `Error` if an allowance is redirected or an exclusion would not hold.
Identity prepare(const Container& container, const BoundPolicy& bound, Machine& machine,
                 Sha256 sha256);

/// Undoes all that the ledger lists. What cannot be undone stays listed, and its cause is returned.
std::vector<std::string> removeStamps(Machine& machine, Sha256 sha256);

} // namespace ral::windows
