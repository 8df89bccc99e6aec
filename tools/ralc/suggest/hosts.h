#pragma once

#include "tools/ralc/suggest/report.h"

namespace ral {

/// Adds to `fragment` the entry that a refusal of `net` calls for, or returns why there is none.
std::string allowHost(const Refusal& refusal, NetField& fragment);

} // namespace ral
