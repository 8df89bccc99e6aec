#pragma once

#include "lowering/linux/plan/bwrap_arguments.h"

namespace ral {

/// The text formats are lines of words. A word that is not plain is written as a JSON string, and a
/// word that starts with `#` begins a comment.
using Line = std::vector<std::string>;
std::string formatLines(const std::vector<Line>& lines);
/// Throws an `Error` on a malformed word.
std::vector<Line> parseLines(std::string_view text);

/// What the launcher adds to an engine's mounts.
std::vector<Line> restrictionLines(const Layout& layout);

/// For a reviewer of the `bwrap` format, what the native engine adds to it: its Landlock rules and
/// supervised names, the mounts that bubblewrap cannot make, and the classes of call that are
/// trapped.
std::vector<Line> landlockLines(const Layout& layout);

} // namespace ral
