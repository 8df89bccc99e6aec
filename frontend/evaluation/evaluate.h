#pragma once

#include "frontend/evaluation/value.h"

namespace ral {

/// Parses the reporter's file, and gives its last statement's value with bindings, spreads and
/// splices resolved. Parts with errors are `Invalid`.
const Value& evaluate(ValueStore& store, Reporter& reporter);

} // namespace ral
