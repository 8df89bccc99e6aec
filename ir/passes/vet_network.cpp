#include "ir/passes/vet_network.h"

namespace ral {

void vetNetwork(const Policy& policy, Diagnostics& diagnostics) {
  const NetField& net = policy.layers.front().fields.get<NetField>();
  if (!net.offline || net.lists.empty())
    return;
  for (const NetEntry& entry : net.lists.front().entries) {
    const bool bothOptions = entry.origin.line == 0 && net.offline->line == 0;
    if (entry.origin.source > net.offline->source || bothOptions)
      return diagnostics.report(
          Code::AllowedOffline, {},
          policy.cite(entry.origin) + " allows " + NetField::spellEntry(entry.endpoint) +
              ", but `offline (" + policy.cite(*net.offline) + ") excludes every host",
          "use a base with net: [], which allows nothing and can be extended, or with no net");
  }
}

} // namespace ral
