#pragma once

#include "tools/ralc/console.h"
#include "tools/ralc/options.h"

namespace ral::drafts {

/// `ralc draft`, on Linux. `words` are the paths that the user named.
Status act(DraftAction action, const std::vector<std::string>& words, const DraftOptions& options,
           Console& console);

} // namespace ral::drafts
