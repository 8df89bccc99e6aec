#pragma once

#include "ir/passes/stack_sources.h"

namespace ral {

/// Fills in each layer's `madeFrom`, if the stack has a home that is kept.
void noteSources(const StackSources& sources, Resolver& resolver, Policy& policy);

} // namespace ral
