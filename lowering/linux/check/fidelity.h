#pragma once

#include "lowering/common/lowering.h"
#include "lowering/linux/plan/layout.h"

namespace ral {

/// `native` and `bwrap` are the policy's layouts for those engines.
std::vector<FidelityNote> linuxFidelity(const BoundPolicy& bound, const Layout& native,
                                        const Layout& bwrap);

/// Where the bwrap engine refuses more than those notes say of the native one.
std::vector<FidelityNote> bwrapFidelity(const BoundPolicy& bound, const Layout& bwrap);

/// What a stock bubblewrap does not hold, given only the raw arguments and seccomp program.
std::vector<std::string> rawCaveats(const BoundPolicy& bound, const Layout& bwrap);

} // namespace ral
