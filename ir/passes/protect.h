#pragma once

#include "ir/freezing/host_anchors.h"
#include "ir/pipeline.h"

namespace ral {

/// Ends an activated stack with the layer over its own sources and credentials, where `fs`
/// restricts, and with the layer over `--self`, where `exec` does. `judge` takes in their rules.
void protect(const StackSources& sources, const HostAnchors& anchors, Resolver& resolver,
             Policy& policy, Judge& judge, Diagnostics& diagnostics);

} // namespace ral
