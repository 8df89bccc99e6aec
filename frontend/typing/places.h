#pragma once

#include "frontend/evaluation/value.h"
#include "ir/profile.h"

namespace ral {

/// Each of these gives nothing for an entry with an error.
std::optional<Place> typePlace(const Value& value, Reporter& reporter);
/// Also takes a selector of the user's files.
std::optional<Place> typeReadPlace(const Value& value, Reporter& reporter);
std::optional<ExecTarget> typeExecTarget(const Value& value, Reporter& reporter);

/// Where a tagged value's backtick and name are.
Extent tagExtent(const Value& value);

} // namespace ral
