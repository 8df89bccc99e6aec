#pragma once

#include "ir/freezing/entry_freezer.h"

namespace ral {

/// Adds to `policy` and its `judge` each allowance whose links no launch of the stack can have
/// written, and returns the others.
std::vector<LinkedAllowance> admitFixedLinks(std::vector<LinkedAllowance> linked, Policy& policy,
                                             Judge& judge, Diagnostics& diagnostics);

/// Adds each of those others whose target the stack grants without it. Any of the rest may have
/// been planted: a place is an error, and a selector's folder is left out.
void vetWritableLinks(std::vector<LinkedAllowance> suspects, Policy& policy, Judge& judge,
                      Diagnostics& diagnostics);

} // namespace ral
