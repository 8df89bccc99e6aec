#include "lowering/linux/plan/layout.h"

#include "ir/base/error.h"
#include "lowering/linux/plan/landlock_planner.h"
#include "lowering/linux/plan/mount_planner.h"
#include "lowering/linux/plan/own_mounts.h"
#include "lowering/linux/plan/supervision_planner.h"
#include "lowering/linux/plan/system_mounts.h"

namespace ral {
namespace {

/// Through these the C library would ask the host for any name, and get addresses that lead
/// nowhere.
void hideResolvers(SiteTree& tree, const BoundPolicy& bound) {
  for (const char* name :
       {"run/avahi-daemon/socket", "run/nscd/socket", "run/systemd/resolve/io.systemd.Resolve"})
    if (const Path socket = Path() / name;
        bound.judge().permits(Operation::Read, socket) &&
        bound.resolver().files().status(socket).kind != FileKind::Absent)
      tree.mark(socket, Site::Hidden);
}

} // namespace

Layout layOut(const BoundPolicy& bound, const LinuxPlan& plan, const LayoutRequest& request) {
  SiteTree tree(bound, plan, request);
  Layout layout;
  const bool listsHosts = bound.policy().field<NetField>().needsGateway();
  if (request.engine == Engine::Landlock) {
    if (listsHosts)
      throw Error("the landlock engine cannot hold a list of hosts or ports, which needs a network "
                  "namespace\n  use another engine, or `offline");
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
  if (listsHosts)
    hideResolvers(tree, bound);
  tree.mark(request.directory, Site::Shown | Site::Start);

  MountPlanner(tree, bound, request, layout).plan();
  planLandlockWithMounts(tree, bound, request, layout);
  if (request.draft) // The supervisor records what a draft takes, and renames its folders.
    layout.supervision.raiseTo(Supervision::Level::Writes);
  planSupervision(tree, bound, request, layout);
  return layout;
}

} // namespace ral
