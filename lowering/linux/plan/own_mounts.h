#pragma once

#include "lowering/linux/plan/site_tree.h"

namespace ral {

/// Where the command finds its own home.
Path ownHomePath(const Policy& policy);

/// Makes the `/tmp` among `mounts` the own home's, adds the home and the XDG folders outside it,
/// and marks the folders, links and files that they are to hold.
void planOwnHome(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
                 std::vector<Mount>& mounts);

/// Marks the places that are shown through an overlay.
void markCopies(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request);

} // namespace ral
