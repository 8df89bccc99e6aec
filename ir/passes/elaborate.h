#pragma once

#include "ir/table.h"

namespace ral {

/// One layer's tables with all that they imply, or the meet of several layers'.
struct Authority {
  Table read, write, run;

  /// Running also takes reading.
  Evidence evidence(Operation operation, const Path& request) const;
};

/// One `Authority` for each layer: writing reads, and running reads, looking down. The floor is
/// left to the grants, and allowed bare names to the launch.
std::vector<Authority> elaborate(const Policy& policy);

} // namespace ral
