#pragma once

#include <string>
#include <string_view>

namespace ral {

/// `text` as a profile would write it: bare where that reads back the same, else quoted. The result
/// is printable.
std::string spellWord(std::string_view text);

} // namespace ral
