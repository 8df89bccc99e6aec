#pragma once

#include "ir/base/name_pattern.h"
#include "ir/base/path.h"

namespace ral::macos {

/// The only way for text to enter a profile. Throws an `Error` if Seatbelt's reader has no room for
/// it.
std::string quoted(std::string_view text);

std::string literal(const Path& path);
std::string subpath(const Path& path);
/// Matches what `pattern`, a regular expression of ours that starts with `/` or a group, finds
/// straight after `under`.
std::string regexBeneath(const Path& under, std::string_view pattern);
/// Matches a file of this name in any folder.
std::string namedAnywhere(std::string_view name);
/// Filters for the entries beneath `under` that fit `pattern`, and for all that they hold. Seatbelt
/// cannot tie an exception to a name in the middle of a path, so `except` spares only last names.
std::vector<std::string> matchedBeneath(const Path& under, const NamePattern& pattern);

/// Appends `(head filter)` for each filter, one to a line and under `comment`; nothing if there is
/// no filter. Throws an `Error` if Seatbelt could not compile that many.
void appendRules(std::string& profile, std::string_view comment, std::string_view head,
                 const std::vector<std::string>& filters);

} // namespace ral::macos
