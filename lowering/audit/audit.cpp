#include "lowering/audit/audit.h"

#include "lowering/audit/findings.h"

namespace ral {

Audit audit(const BoundPolicy& bound) {
  Audit found{findDeputies(bound), findDeadRules(bound), findShadowedRules(bound.policy())};
  auditHosts(bound.policy(), found);
  return found;
}

} // namespace ral
