#pragma once

#include <string>
#include <string_view>

namespace ral::macos {

/// Case and Unicode normalisation, folded with the system's own tables.
std::string foldName(std::string_view name);

} // namespace ral::macos
