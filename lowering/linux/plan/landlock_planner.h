#pragma once

#include "lowering/linux/plan/site_tree.h"

namespace ral {

/// Adds the Landlock rules that complete `layout`'s mounts.
void planLandlockWithMounts(SiteTree& tree, const BoundPolicy& bound, Engine engine,
                            Layout& layout);

/// Holds the whole policy by Landlock, or throws an `Error` that names what it cannot hold.
void planLandlockAlone(SiteTree& tree, const BoundPolicy& bound, Layout& layout);

} // namespace ral
