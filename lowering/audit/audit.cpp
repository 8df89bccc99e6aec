#include "lowering/audit/audit.h"

#include "lowering/audit/findings.h"

namespace ral {

Audit audit(const BoundPolicy& bound) {
  return {findDeputies(bound), findDeadRules(bound), findShadowedRules(bound.policy())};
}

} // namespace ral
