#pragma once

#include "ir/diagnostics/diagnostic.h"
#include "ir/policy/policy.h"

namespace ral {

/// Reports each limit of the stack that is not among those `held`. True if there is none.
inline bool holdsLimits(const Policy& policy, std::initializer_list<Resource> held,
                        Diagnostics& diagnostics) {
  const auto limits = policy.field<LimitsField>();
  const std::string target(nameOf(policy.target));
  bool all = true;
  for (const Resource resource : allResources) {
    if (!limits[resource] || std::ranges::find(held, resource) != held.end())
      continue;
    diagnostics.report(Code::LimitNotHeld, {},
                       policy.cite(limits[resource]->origin) + " says " + limits.spell(resource) +
                           ", which the target " + target + " cannot hold",
                       "move it to a restriction that " + target + " is built without");
    all = false;
  }
  return all;
}

} // namespace ral
