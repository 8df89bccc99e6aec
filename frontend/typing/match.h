#pragma once

#include "frontend/evaluation/value.h"
#include "ir/profile.h"

namespace ral {

bool isMatch(const Value& value);

/// A `match` entry, as its `under` with the pattern set. Nothing if it has an error.
std::optional<Place> typeMatch(const Value& value, Reporter& reporter);

} // namespace ral
