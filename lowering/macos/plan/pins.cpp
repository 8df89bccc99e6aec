#include "lowering/macos/plan/pins.h"

#include "ir/policy/regions.h"

#include <map>

namespace ral::macos {

std::vector<Pin> pinsOf(const BoundPolicy& bound, Fold fold) {
  const FoldedScopes writable(fold, regionsOf(bound.grants()).write);
  std::map<Path, Origin> names;
  const auto pinUpwards = [&](Path path, Origin origin) {
    while (!path.isRoot() && writable.covers(path) && names.emplace(path, origin).second)
      path = path.parent();
  };
  for (const LiveExclusion& exclusion : bound.exclusions()) {
    const Rule& rule = bound.policy().rules[exclusion.rule];
    if (rule.kind != RuleKind::Deny && rule.kind != RuleKind::DenyWrite)
      continue;
    pinUpwards(rule.path.parent(), rule.origin);
    pinUpwards(exclusion.target.real.parent(), rule.origin);
    for (const Link& link : exclusion.target.links)
      pinUpwards(link.at, rule.origin);
  }
  for (const auto& [index, under] : bound.patterns()) {
    const Origin origin = bound.policy().rules[index].origin;
    pinUpwards(under.real, origin);
    for (const Link& link : under.links)
      pinUpwards(link.at, origin);
  }

  std::vector<Pin> pins;
  for (const auto& [path, origin] : names)
    if (!bound.judge().decide(Operation::Write, path).excluded())
      pins.push_back(
          {path, bound.resolver().files().status(path).kind == FileKind::Absent, origin});
  return pins;
}

} // namespace ral::macos
