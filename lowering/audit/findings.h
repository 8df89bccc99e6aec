#pragma once

#include "lowering/audit/audit.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace ral {

std::vector<DeputyFinding> findDeputies(const BoundPolicy& bound);
std::vector<RuleFinding> findDeadRules(const BoundPolicy& bound);
std::vector<RuleFinding> findShadowedRules(const Policy& policy);
/// Adds what there is to say of the entries of `net`.
void auditHosts(const Policy& policy, Audit& found);

/// A request beneath `folder` that no rule singles out, since its name is not Unicode.
inline Path anyFileIn(const Path& folder) {
  return folder / "\xff";
}

struct Fault {
  std::string reason;
  std::optional<Origin> cause;
};

/// A finding for each entry of a profile whose rules all have a fault, sorted by origin. A selector
/// is one entry with many rules, and so is an exclusion written through a link.
std::vector<RuleFinding>
faultyEntries(const Policy& policy, llvm::function_ref<std::optional<Fault>(const Rule&)> faultOf);

bool isFromSelector(const Rule& rule);

} // namespace ral
