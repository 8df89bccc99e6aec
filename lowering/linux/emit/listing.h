#pragma once

#include "lowering/linux/plan/bwrap_arguments.h"

namespace ral {

/// The text formats are lines of words. A word that is not plain is written as a JSON string, and a
/// word that starts with `#` begins a comment.
using Line = std::vector<std::string>;
std::string formatLines(const std::vector<Line>& lines);
/// Throws an `Error` on a malformed word.
std::vector<Line> parseLines(std::string_view text);

/// What the launcher adds to the mounts on the native engine.
std::vector<Line> landlockLines(const Layout& layout);

} // namespace ral
