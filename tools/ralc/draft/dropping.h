#pragma once

#include "tools/ralc/draft/stored_draft.h"

namespace ral::drafts {

/// Lets the host's files show again at and beneath `paths`, and changes nothing else that the draft
/// shows. A second call finishes one that was cut short.
void dropPaths(StoredDraft& draft, const std::vector<Path>& paths);

} // namespace ral::drafts
