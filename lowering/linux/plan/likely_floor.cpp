#include "lowering/linux/plan/likely_floor.h"

#include "lowering/linux/plan/system_mounts.h"

#include <map>

namespace ral {

std::vector<Mount> likelyFloor(const Projection& projection) {
  const std::vector<Grant>& grants = projection.grants;
  const auto readsRoot = [](const Grant& grant) {
    return grant.path.isRoot() && (grant.rights & Grant::Read) != 0;
  };
  if (std::ranges::any_of(grants, readsRoot))
    return {};

  std::map<Path, Mount> leaves;
  for (const Grant& grant : grants)
    if (grant.basis == Grant::Basis::Floor)
      leaves[grant.path] = {.at = grant.path, .floor = true};
  for (const FrozenLink& frozen : projection.policy.links)
    if (frozen.onFloor)
      leaves[frozen.link.at] = {
          .kind = Mount::Kind::Link, .at = frozen.link.at, .text = frozen.link.text};
  for (Mount& device : standardDeviceMounts())
    if (device.kind != Mount::Kind::Terminals)
      leaves[device.at] = device;

  std::vector<Mount> mounts;
  Path last;
  for (auto& [path, leaf] : leaves) {
    if (!last.isRoot() && last.contains(path))
      continue;
    const std::size_t first = mounts.size();
    for (Path folder = path.parent(); !folder.contains(last); folder = folder.parent())
      mounts.insert(mounts.begin() + first, {.kind = Mount::Kind::Folder, .at = folder});
    mounts.push_back(std::move(leaf));
    last = path;
  }
  return mounts;
}

} // namespace ral
