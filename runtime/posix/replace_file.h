#pragma once

#include <string>
#include <string_view>

namespace ral {

/// Puts a new file in place in one step, through no link. On failure `errno` says why, and the old
/// one stays.
bool replaceFileAt(int folder, const std::string& name, std::string_view contents);

} // namespace ral
