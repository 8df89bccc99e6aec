#include "lowering/binding/cgroup_files.h"

#include <algorithm>

namespace ral {

void protectCgroups(Projection& projection) {
  Policy& policy = projection.policy;
  const auto limits = policy.field<LimitsField>();
  if (policy.target != Target::Linux || !(limits[Resource::Memory] || limits[Resource::Processes]))
    return;
  const Path root = cgroupRoot();
  if (std::ranges::none_of(projection.grants, [&](const Grant& grant) {
        return (grant.rights & Grant::Write) != 0 &&
               (grant.path.contains(root) || root.contains(grant.path));
      }))
    return;
  const Origin origin{static_cast<std::uint32_t>(policy.sources.size())};
  policy.rules.push_back({.kind = RuleKind::DenyWrite,
                          .layer = static_cast<std::uint8_t>(policy.layers.size()),
                          .path = root,
                          .origin = origin,
                          .spelling = "the cgroups that hold the limits"});
  policy.sources.emplace_back("the launcher");
  policy.layers.push_back({.role = LayerRole::Protection, .source = origin.source});
}

} // namespace ral
