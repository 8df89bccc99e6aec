#include "ir/analysis/rule_tree.h"
#include "ir/analysis/wildcards.h"
#include "lowering/audit/findings.h"

#include <map>

namespace ral {
namespace {

bool subsumes(const NamePattern& outer, const NamePattern& inner) {
  return std::ranges::all_of(inner.names, [&](const std::string& name) {
    return coverWildcard(outer.names, name) &&
           std::ranges::none_of(outer.except, [&](const std::string& exception) {
             return commonWildcard(name, exception) && !coverWildcard(inner.except, exception);
           });
  });
}

/// Whether `outer`, at or above `inner`'s path, does all that `inner` does.
bool subsumes(const Rule& outer, const Rule& inner) {
  if (outer.kind == RuleKind::Floor)
    return inner.kind == RuleKind::Read;
  // An exclusion's own target may lie above its written position.
  const bool sameEntry =
      isExclusion(inner.kind) && outer.origin == inner.origin && outer.spelling == inner.spelling;
  if (&outer == &inner || sameEntry || outer.layer != inner.layer)
    return false;
  const bool repeats = outer.kind == inner.kind;
  switch (inner.kind) {
  case RuleKind::Read:
    return repeats || outer.kind == RuleKind::Write;
  case RuleKind::DenyWrite:
    return repeats || outer.kind == RuleKind::Deny;
  case RuleKind::DenyWriteMatch:
  case RuleKind::DenyMatch:
    return outer.kind == RuleKind::Deny ||
           (outer.kind == RuleKind::DenyWrite && inner.kind == RuleKind::DenyWriteMatch) ||
           ((repeats || outer.kind == RuleKind::DenyMatch) &&
            subsumes(outer.pattern, inner.pattern));
  case RuleKind::RunFile:
    return (repeats && outer.path == inner.path) || outer.kind == RuleKind::RunDir;
  case RuleKind::DenyRunFile:
    return (repeats && outer.path == inner.path) || outer.kind == RuleKind::DenyRunDir;
  default:
    return repeats;
  }
}

/// An extension's allowance on an axis that its base omits. One to run still names a place to read.
bool addsNothingToBase(const Policy& policy, const Rule& rule) {
  const Layer& layer = policy.layers[rule.layer];
  if (rule.kind == RuleKind::Read || rule.kind == RuleKind::Write)
    return !layer.limitsFs;
  return !isExclusion(rule.kind) && !layer.limitsExec &&
         std::ranges::none_of(policy.layers, &Layer::limitsFs);
}

} // namespace

std::vector<RuleFinding> findShadowedRules(const Policy& policy) {
  const RuleTree tree(policy);
  std::map<std::tuple<std::uint8_t, RuleKind, std::string_view>, Origin> names;
  return faultyEntries(policy, [&](const Rule& rule) -> std::optional<Fault> {
    // What a name or a selector stands for differs from host to host.
    const bool foundOnHost = !rule.name.empty() && !isName(rule.kind);
    if (!foundOnHost && addsNothingToBase(policy, rule))
      return Fault{"the base already permits everything", Origin{policy.layers[rule.layer].source}};
    if (foundOnHost || isFromSelector(rule))
      return std::nullopt;
    if (isName(rule.kind)) {
      const auto [first, isNew] =
          names.try_emplace({rule.layer, rule.kind, rule.name}, rule.origin);
      return isNew ? std::nullopt : std::optional(Fault{"it repeats another entry", first->second});
    }
    const Rule* outer =
        tree.deepest(rule.path, [&](const Rule& each) { return subsumes(each, rule); });
    if (!outer)
      return std::nullopt;
    return Fault{(outer->kind == RuleKind::Floor ? "the floor" : outer->spelling) +
                     " already covers it",
                 outer->origin};
  });
}

} // namespace ral
