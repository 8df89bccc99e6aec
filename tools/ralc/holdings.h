#pragma once

#include "lowering/common/lowering.h"

#include <set>

namespace ral {

/// How a target holds one entry of a profile, or (with no origin) the policy as a whole.
struct Holding {
  Fidelity fidelity = Fidelity::Exact;
  std::string subject;
  std::optional<Origin> origin;
  std::set<std::string> reasons;
};

/// One for each entry, in the order of the sources, then one for each note that cites none.
std::vector<Holding> holdingsOf(const Policy& policy, const std::vector<FidelityNote>& notes);

} // namespace ral
