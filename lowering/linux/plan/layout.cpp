#include "lowering/linux/plan/layout.h"

#include "lowering/linux/plan/landlock_planner.h"
#include "lowering/linux/plan/mount_planner.h"
#include "lowering/linux/plan/own_mounts.h"
#include "lowering/linux/plan/supervision_planner.h"
#include "lowering/linux/plan/system_mounts.h"

namespace ral {

Layout layOut(const BoundPolicy& bound, const LinuxPlan& plan, const LayoutRequest& request) {
  SiteTree tree(bound, plan, request);
  Layout layout;
  if (request.engine == Engine::Landlock) {
    planLandlockAlone(tree, bound, layout);
    planSupervision(tree, bound, request, layout);
    return layout;
  }

  std::vector<Mount> mounts = systemMounts(bound);
  mounts.insert(mounts.end(), request.extras.begin(), request.extras.end());
  if (homeKindOf(bound.policy()) != HomeField::Kind::Host)
    planOwnHome(tree, bound, request, mounts);
  for (const Path& folder : request.steady)
    tree.mark(folder, Site::Steady);
  markCopies(tree, bound, request);
  for (const Mount& systemMount : mounts)
    tree.mark(systemMount.at, Site::Shown).systemMount = &systemMount;
  for (const Path& device : withheldDevices(bound))
    if (tree.mark(device, 0).holds(Site::rights))
      tree.mark(device, Site::Hidden);
  tree.mark(request.directory, Site::Shown | Site::Start);

  MountPlanner(tree, bound, request, layout).plan();
  planLandlockWithMounts(tree, bound, request, layout);
  planSupervision(tree, bound, request, layout);
  return layout;
}

} // namespace ral
