#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// The `policy` format: each layer's frozen rules, sorted, one to a line. It leaves out all that a
/// respelling can change: file names, lines, order, repeats, and allowances inside wider ones.
std::string formatPolicy(const Policy& policy);

/// The `json` format: the layers with the source of every rule, and their meet.
std::string formatProjectionAsJson(const Projection& projection);

} // namespace ral
