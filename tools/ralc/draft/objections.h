#pragma once

#include "tools/ralc/draft/changes.h"

namespace ral::drafts {

/// Why a change may not reach the host.
struct Objection {
  Path path;
  std::string reason; ///< Raw text.
};

/// Judges `changes` by the policies of the draft's launches, bound to the host as it is now. One of
/// them must permit each. It takes nothing in the draft on trust.
std::vector<Objection> findObjections(const StoredDraft& draft, const std::vector<Change>& changes);

} // namespace ral::drafts
