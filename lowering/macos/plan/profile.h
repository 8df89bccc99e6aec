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

/// What only a launcher knows.
struct Surroundings {
  /// May be `stat`ed although no rule reads them: the links that lead to the command, and the files
  /// behind its standard streams.
  std::vector<Path> examined;
  std::vector<Path> terminals;
  std::optional<std::uint16_t> gatewayPort;
  /// A Mach service that does not exist. The right to look it up tells this sandbox's processes
  /// from all others.
  std::string mark;
};

/// The `local` ports that a command may connect to without the gateway.
std::vector<std::uint16_t> directPortsOf(const Policy& policy);

/// The whole profile. Throws an `Error` if it is too large.
std::string profileOf(const Plan& plan, const BoundPolicy& bound, Fold fold,
                      const Surroundings& here = {});

/// Throws an `Error` if an allowance is reached through a link that was not there at freezing.
void checkFrozenPaths(const BoundPolicy& bound);

} // namespace ral::macos
