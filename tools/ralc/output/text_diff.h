#pragma once

#include <string>
#include <string_view>

namespace ral {

/// The hunks of a unified diff with no context, printable. It takes linear time, and is the
/// shortest possible where both texts are sorted.
std::string diffLines(std::string_view beforeText, std::string_view afterText);

} // namespace ral
