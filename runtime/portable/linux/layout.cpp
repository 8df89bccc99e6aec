#include "runtime/portable/linux/layout.h"

#include "runtime/portable/linux/fixtures.h"
#include "runtime/portable/linux/landlock_planner.h"
#include "runtime/portable/linux/mount_planner.h"

namespace ral {

Layout layOut(const BoundPolicy& bound, const LinuxPlan& plan, const LayoutRequest& request) {
  SiteTree tree(bound, plan, request);
  Layout layout;
  if (request.engine == Engine::Landlock) {
    planLandlockAlone(tree, bound, layout);
    return layout;
  }

  std::vector<Mount> fixtures = fixturesOf(bound);
  fixtures.insert(fixtures.end(), request.extras.begin(), request.extras.end());
  for (const Mount& fixture : fixtures)
    tree.mark(fixture.at, Site::Shown).fixture = &fixture;
  if (bound.policy().gpuWithheld())
    for (const Path& device : gpuDevices(bound.resolver().files()))
      if (tree.mark(device, 0).holds(Site::rights))
        tree.mark(device, Site::Hidden);
  tree.mark(request.directory, Site::Shown | Site::Start);

  MountPlanner(tree, bound, request.engine, layout).plan();
  planLandlockWithMounts(tree, bound, request.engine, layout);
  return layout;
}

} // namespace ral
