#pragma once

#include "lowering/linux/plan/site_tree.h"

namespace ral {

/// For the engine that has no mounts: leaves each exclusion in a writable tree to the supervisor,
/// and takes its marks off `tree`.
void superviseInWritableTrees(SiteTree& tree, Supervision& supervision);

/// Adds the patterns and the vetoes to the names that `layout` has, and chooses the calls to trap.
void planSupervision(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
                     Layout& layout);

/// Lets the command's own calls change `folder`, unless an exclusion could lie there.
bool setFree(Supervision& supervision, const Path& folder);

} // namespace ral
