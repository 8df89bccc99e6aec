#pragma once

#include "runtime/portable/bound_policy.h"

namespace ral {

/// The tidiest place that names `path`, in a profile's syntax: "`home 'My Tools/bin'".
std::string spellPlace(const Policy& policy, const Path& path);

/// One printable line on why `decision` refuses: the exclusion with its file and line, or the
/// missing permission and the layer that lacks it.
std::string causeOfRefusal(const Policy& policy, const Decision& decision);

/// The whole answer to one request, printable and ending in a newline. Its first line starts with
/// `allowed` or `refused`; the others are indented.
std::string explain(const BoundPolicy& bound, Operation operation, const Resolution& subject);

} // namespace ral
