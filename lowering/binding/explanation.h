#pragma once

#include "ir/policy/explanation.h"
#include "lowering/binding/bound_policy.h"

namespace ral {

/// The policy's explanation, with notes on what a launch adds to it.
Explanation examine(const BoundPolicy& bound, Operation operation, const Resolution& subject);

inline std::string explain(const BoundPolicy& bound, Operation operation,
                           const Resolution& subject) {
  return describe(bound.policy(), examine(bound, operation, subject));
}

} // namespace ral
