#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral::macos {

/// The SBPL that no launch can change. The rules about paths are made from the bound policy.
struct Plan {
  std::string base;
  std::string devices; ///< What the fields that are not about paths open or close.
};

template <class Wire>
void transfer(Wire& wire, Plan& plan) {
  wire(plan.base, plan.devices);
}

/// Shows every user's files a second time, beneath a folder of the floor.
Path dataVolume();

/// The whole profile. `examined` may be `stat`ed although no rule reads it: the links that lead to
/// the command, and the files behind its standard streams. Throws an `Error` if it is too large.
std::string profileOf(const Plan& plan, const BoundPolicy& bound, Fold fold,
                      const std::vector<Path>& examined = {});

/// Throws an `Error` if an allowance is reached through a link that was not there at freezing.
void checkFrozenPaths(const BoundPolicy& bound);

} // namespace ral::macos
