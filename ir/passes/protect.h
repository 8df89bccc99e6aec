#pragma once

#include "ir/freezing/host_anchors.h"
#include "ir/passes/stack_sources.h"
#include "ir/passes/stages.h"

namespace ral {

/// Ends an activated stack with the layer over its own sources and credentials, where `fs`
/// restricts, and with the layer over `--self`, where `exec` does.
ProtectedStack protect(ActivatedStack stack, const StackSources& sources,
                       const HostAnchors& anchors, Resolver& resolver, Diagnostics& diagnostics);

} // namespace ral
