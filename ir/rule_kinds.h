#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// The operation that a rule is chiefly about.
constexpr Operation operationOf(RuleKind kind) {
  if (kind == RuleKind::Read || kind == RuleKind::Floor || kind == RuleKind::Deny ||
      kind == RuleKind::DenyMatch)
    return Operation::Read;
  if (kind == RuleKind::Write || stopsOnlyWriting(kind))
    return Operation::Write;
  return Operation::Run;
}

} // namespace ral
