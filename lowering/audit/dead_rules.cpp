#include "ir/analysis/wildcards.h"
#include "ir/rule_kinds.h"
#include "lowering/audit/findings.h"

#include <algorithm>
#include <bit>

namespace ral {
namespace {

class DeadRules {
public:
  explicit DeadRules(const BoundPolicy& bound) : bound_(bound) {
    constexpr std::array<unsigned, allOperations.size()> rights{Grant::Read, Grant::Write,
                                                                Grant::RunDir | Grant::RunFile};
    for (std::size_t operation = 0; operation < rights.size(); ++operation) {
      for (const Grant& grant : bound.grants())
        if ((grant.rights & rights[operation]) != 0)
          granted_[operation].push_back(grant.path);
      std::ranges::sort(granted_[operation]);
    }
  }

  std::optional<Fault> faultOf(const Rule& rule) const {
    if (rule.kind == RuleKind::RunName)
      return ofName(rule);
    if (!isExclusion(rule.kind))
      return ofAllowance(rule);
    if (isPattern(rule.kind) &&
        std::ranges::all_of(rule.pattern.names, [&](const std::string& name) {
          return coverWildcard(rule.pattern.except, name);
        }))
      return Fault{"its exceptions take back every name"};
    // A veto holds everywhere, and a folded exclusion meets allowances in other spellings.
    if (!rule.name.empty() || bound_.policy().target != Target::Linux)
      return std::nullopt;
    const Operation operation = operationOf(rule.kind);
    if (bound_.judge().decide(operation, rule.path).supported() || grantedWithin(rule))
      return std::nullopt;
    return Fault{"nothing allows what it excludes"};
  }

private:
  bool grantedWithin(const Rule& rule) const {
    const std::vector<Path>& paths = granted_[static_cast<std::size_t>(operationOf(rule.kind))];
    const auto next = std::ranges::lower_bound(paths, rule.path);
    return next != paths.end() && rule.path.contains(*next);
  }

  /// Binding has made a rule of a name that it found, which is judged as any other.
  std::optional<Fault> ofName(const Rule& rule) const {
    const std::optional<Resolution> found = bound_.resolver().findProgram(rule.name);
    if (!found)
      return Fault{"no program of that name is on PATH"};
    if (bound_.distrusts(*found))
      return Fault{"PATH reaches it through a link that the sandbox can write"};
    return std::nullopt;
  }

  /// A later layer that withholds an allowance is doing its job, so only an earlier one is a fault.
  std::optional<Fault> ofAllowance(const Rule& rule) const {
    const Policy& policy = bound_.policy();
    const Operation operation = operationOf(rule.kind);
    const Decision decision = bound_.judge().decide(
        operation, rule.kind == RuleKind::RunDir ? anyFileIn(rule.path) : rule.path);
    if (decision.excluded()) {
      const Rule& exclusion = policy.rules[decision.exclusion];
      return Fault{operationOf(exclusion.kind) == Operation::Write
                       ? "an exclusion leaves it only reading"
                       : "an exclusion covers it",
                   exclusion.origin};
    }
    const auto lacking = static_cast<std::size_t>(std::countr_zero(decision.lacking));
    if (lacking >= rule.layer || (rule.kind != RuleKind::RunFile && grantedWithin(rule)))
      return std::nullopt;
    return Fault{"a restriction can only narrow, and an earlier layer lacks permission to " +
                     std::string(nameOf(decision.missing)) + " it",
                 Origin{policy.layers[lacking].source}};
  }

  const BoundPolicy& bound_;
  std::array<std::vector<Path>, allOperations.size()> granted_; ///< Sorted.
};

} // namespace

std::vector<RuleFinding> findDeadRules(const BoundPolicy& bound) {
  const DeadRules rules(bound);
  std::vector<RuleFinding> findings =
      faultyEntries(bound.policy(), [&](const Rule& rule) { return rules.faultOf(rule); });
  for (const Omission& omission : bound.policy().omissions)
    findings.push_back({omission.origin, omission.spelling, omission.reason});
  std::ranges::stable_sort(findings, {}, &RuleFinding::origin);
  return findings;
}

} // namespace ral
