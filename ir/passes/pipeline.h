#pragma once

#include "ir/host.h"
#include "ir/passes/stack_sources.h"

namespace ral {

/// Runs every pass in turn. Nothing if an error was reported.
std::optional<Projection> project(const StackSources& sources, const Host& host,
                                  Diagnostics& diagnostics);

} // namespace ral
