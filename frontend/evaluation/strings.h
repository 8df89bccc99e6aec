#pragma once

#include "frontend/evaluation/bindings.h"

namespace ral {

/// What lies between a single-quoted string's quotes and fences.
std::string_view literalText(std::string_view token);

/// A double-quoted string with its escapes and splices replaced; nothing if it has an error.
/// `bytesSoFar` counts the text of the file's strings, and grows by this one's.
std::optional<std::string> expandQuoted(Extent token, const Bindings& bindings,
                                        std::size_t& bytesSoFar, Reporter& reporter);

} // namespace ral
