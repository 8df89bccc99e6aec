#include "ir/analysis/rule_tree.h"

#include <algorithm>

namespace ral {

RuleTree::RuleTree(const Policy& policy) {
  for (const Rule& rule : policy.rules) {
    if (!rule.name.empty())
      continue;
    auto& here = rules_[rule.path];
    if (std::ranges::none_of(here, [&](const Rule* earlier) {
          return earlier->kind == rule.kind && earlier->layer == rule.layer &&
                 earlier->pattern == rule.pattern;
        }))
      here.push_back(&rule);
  }
}

const Rule* RuleTree::deepest(const Path& path,
                              llvm::function_ref<bool(const Rule&)> accepts) const {
  const Rule* found = nullptr;
  rules_.walk(path, [&](const auto& here, bool /*itself*/) {
    const auto first = std::ranges::find_if(here, [&](const Rule* rule) { return accepts(*rule); });
    if (first != here.end())
      found = *first;
  });
  return found;
}

} // namespace ral
