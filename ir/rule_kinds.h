#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// The operation that a rule is chiefly about.
constexpr Operation operationOf(RuleKind kind) {
  if (kind == RuleKind::Read || kind == RuleKind::Floor || kind == RuleKind::Deny)
    return Operation::Read;
  return kind == RuleKind::Write || kind == RuleKind::DenyWrite ? Operation::Write : Operation::Run;
}

} // namespace ral
