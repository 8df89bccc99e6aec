#pragma once

#include "ir/host/described_host.h"

namespace ral::test {

/// Up to three profiles over a small tree of colliding names, with links and absent places.
struct RandomStack {
  RandomStack(Target target, unsigned seed);

  HostDescription host;
  std::vector<std::string> profiles;
};

} // namespace ral::test
