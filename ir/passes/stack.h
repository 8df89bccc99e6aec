#pragma once

#include "ir/passes/stack_sources.h"
#include "ir/passes/stages.h"

namespace ral {

/// Freezes each profile in its role, extends the base, and stacks them all, on the parent if there
/// is one.
FrozenStack freezeStack(const StackSources& sources, const Host& host, const HostAnchors& anchors,
                        Resolver& resolver, Diagnostics& diagnostics);

} // namespace ral
