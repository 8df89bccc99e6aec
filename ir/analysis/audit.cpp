#include "ir/analysis/audit.h"

#include "ir/analysis/audit/findings.h"

namespace ral {

Audit audit(const BoundPolicy& bound) {
  return {findDeputies(bound), findDeadRules(bound), findShadowedRules(bound.policy())};
}

} // namespace ral
