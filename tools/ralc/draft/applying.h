#pragma once

#include "tools/ralc/draft/changes.h"

namespace ral::drafts {

/// Makes `changes` on the host, and has them on the disk before it returns. It leaves the draft as
/// it is, and every state that it passes through is one that a second call can finish. Unless it
/// `overwrites`, it throws an `Error` at a file that the host changes meanwhile.
void applyChanges(const StoredDraft& draft, const std::vector<Change>& changes, bool overwrites);

/// Removes what an earlier call that was cut short has left on the host.
void tidyUp(const StoredDraft& draft, const Changes& changes);

} // namespace ral::drafts
