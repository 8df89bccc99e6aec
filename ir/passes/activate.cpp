#include "ir/passes/activate.h"

#include <algorithm>

namespace ral {

void activate(Policy& policy, const Judge& judge) {
  const std::uint8_t everywhere = judge.supportedRights(Path());
  policy.restrictsFs = (everywhere & Grant::Write) == 0;
  policy.restrictsExec = (everywhere & Grant::RunDir) == 0 ||
                         std::ranges::any_of(policy.layers, &Layer::excludesScratchPrograms);
  for (const Rule& rule : policy.rules) {
    if (rule.kind == RuleKind::Deny || rule.kind == RuleKind::DenyWrite || isPattern(rule.kind))
      policy.restrictsFs = true;
    else if (isExclusion(rule.kind))
      policy.restrictsExec = true;
  }
}

} // namespace ral
