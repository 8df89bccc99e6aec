#include "ir/passes/activate.h"

#include <algorithm>

namespace ral {

ActivatedStack activate(VettedStack stack) {
  Policy& policy = stack.policy;
  const std::uint8_t everywhere = stack.judge.supportedRights(Path());
  policy.restrictsFs = (everywhere & Grant::Write) == 0;
  policy.restrictsExec = (everywhere & Grant::RunDir) == 0 ||
                         std::ranges::any_of(policy.layers, &Layer::excludesScratchPrograms);
  for (const Rule& rule : policy.rules) {
    if (rule.kind == RuleKind::Deny || rule.kind == RuleKind::DenyWrite || isPattern(rule.kind))
      policy.restrictsFs = true;
    else if (isExclusion(rule.kind))
      policy.restrictsExec = true;
  }
  return {std::move(stack)};
}

} // namespace ral
