#include "lowering/audit/findings.h"

#include <algorithm>
#include <map>

namespace ral {

bool isFromSelector(const Rule& rule) {
  constexpr std::string_view prefix = "`dir `";
  return rule.spelling.starts_with(prefix) &&
         rule.spelling.find(' ', prefix.size()) == std::string::npos;
}

std::vector<RuleFinding>
faultyEntries(const Policy& policy, llvm::function_ref<std::optional<Fault>(const Rule&)> faultOf) {
  std::vector<RuleFinding> findings;
  const auto add = [&](Origin origin, std::string_view spelling, Fault fault) {
    findings.push_back({origin, std::string(spelling), std::move(fault.reason), fault.cause});
  };
  std::map<std::tuple<Origin, std::string_view, RuleKind>, std::optional<Fault>> manyRuled;
  for (const Rule& rule : policy.rules) {
    if (rule.kind == RuleKind::Floor || policy.layers[rule.layer].role > LayerRole::Restriction)
      continue;
    std::optional<Fault> fault = faultOf(rule);
    if (isFromSelector(rule) || (isExclusion(rule.kind) && !isName(rule.kind))) {
      const auto entry =
          manyRuled.try_emplace({rule.origin, rule.spelling, rule.kind}, fault).first;
      if (!fault)
        entry->second.reset();
    } else if (fault) {
      add(rule.origin, rule.spelling, std::move(*fault));
    }
  }
  for (auto& [entry, fault] : manyRuled)
    if (fault)
      add(std::get<Origin>(entry), std::get<std::string_view>(entry), std::move(*fault));
  std::ranges::stable_sort(findings, {}, &RuleFinding::origin);
  return findings;
}

} // namespace ral
