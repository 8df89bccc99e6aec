#pragma once

#include "lowering/windows/plan/security.h"

#include <set>

namespace ral::windows {

using Sids = std::set<std::string, std::less<>>;

/// The ordinary check: for each right, the first ACE that names it and one of `sids` decides.
Mask grantedTo(const Sids& sids, const Dacl& dacl);

/// The second check that an AppContainer must pass, in which deny ACEs count for nothing.
Mask grantedToContainer(const Sids& sids, const Dacl& dacl);

/// The ACEs that a file or folder takes from its parent's DACL.
Dacl inheritedFrom(const Dacl& parent, bool folder);

} // namespace ral::windows
