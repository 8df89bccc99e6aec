#pragma once

#include <string_view>

namespace ral {

/// The JSON parser recurses, so a file of brackets must not reach it.
bool nestsTooDeeply(std::string_view json);

} // namespace ral
