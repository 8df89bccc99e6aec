#pragma once

#include "lowering/linux/plan/site_tree.h"

namespace ral {

/// Adds the Landlock rules that complete `layout`'s mounts.
void planLandlockWithMounts(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
                            Layout& layout);

/// Holds by Landlock all of the policy that the supervisor need not.
void planLandlockAlone(SiteTree& tree, const BoundPolicy& bound, Layout& layout);

/// A second ruleset, for the command of a supervisor that acts for it. It withholds what the
/// supervisor does in its stead, so that a call which is left to the kernel can change nothing.
Layout backstopOf(const Supervision& supervision, bool stopsTruncation);

} // namespace ral
