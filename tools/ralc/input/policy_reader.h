#pragma once

#include "ir/diagnostics/diagnostic.h"
#include "ir/policy/policy.h"

namespace ral {

/// The stack that `formatPolicy` printed, each rule citing its line of `file`. Nothing if the text
/// is not in that format.
std::optional<Policy> parsePolicy(const SourceFile& file);

} // namespace ral
