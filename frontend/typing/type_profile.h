#pragma once

#include "frontend/evaluation/value.h"
#include "frontend/load_profile.h"

namespace ral {

/// Reads a profile's value as its fields. Whatever has an error is reported and left out.
Profile typeProfile(const Value& value, LoadOptions options, Reporter& reporter);

} // namespace ral
