#include "ir/analysis/diff/name_trials.h"

#include <algorithm>

namespace ral {
namespace {

struct NameRules {
  Namings naming;
  const Rule* allowance = nullptr; ///< The wider policy's.
  const Rule* veto = nullptr;      ///< The narrower policy's.
};

bool liftsVeto(const Namings& namings) {
  return namings.narrower.vetoed && !namings.wider.vetoed;
}

bool isNewlyAllowed(const Namings& namings) {
  return (namings.wider.allowedBy & ~namings.narrower.allowedBy) != 0;
}

std::map<std::string, NameRules> namesOf(const Comparison& comparison) {
  std::map<std::string, NameRules> names;
  for (const Side* side : {&comparison.wider, &comparison.narrower}) {
    const bool isWider = side == &comparison.wider;
    for (const Rule& rule : side->policy.rules) {
      if (!isName(rule.kind))
        continue;
      NameRules& rules = names[rule.name];
      Naming& naming = isWider ? rules.naming.wider : rules.naming.narrower;
      if (isExclusion(rule.kind))
        naming.vetoed = true;
      else if (rule.layer < maxLayers)
        naming.allowedBy |= LayerSet{1} << rule.layer;
      if (isWider != isExclusion(rule.kind))
        (isWider ? rules.allowance : rules.veto) = &rule;
    }
  }
  return names;
}

/// A lifted veto is a certain change wherever a whole folder may run.
std::optional<Change> liftedVeto(const Comparison& comparison, const std::string& name,
                                 const Path* runnable) {
  if (runnable)
    for (const Path& file : {runnable->parent() / name, *runnable / name})
      if (comparison.differs(Operation::Run, file))
        return comparison.change(Change::Subject::Name, Operation::Run, file);
  return std::nullopt;
}

Change possibleChange(const Comparison& comparison, const std::string& name, const NameRules& rules,
                      const Widening& widening) {
  const Side& narrower = comparison.narrower;
  Change change{.gained = comparison.wider.isNew,
                .possible = true,
                .subject = Change::Subject::Name,
                .operation = widening.operation,
                .name = name,
                .example = "run " + name};
  if (liftsVeto(rules.naming))
    change.rule = narrower.cite(*rules.veto);
  else if (!isNewlyAllowed(rules.naming) &&
           narrower.judge.decide(widening.operation, *widening.example).excluded())
    change.rule = comparison.blame(widening.operation, *widening.example);
  else if (rules.allowance)
    change.rule = comparison.wider.cite(*rules.allowance);
  else
    change.rule = narrower.cite({narrower.policy.layers.front().source});
  return change;
}

/// The names that both policies treat alike, which one trial serves.
using Groups = std::map<Namings, std::vector<std::string>>;

/// Reports what names gain only by being one file, as python and python3 often are.
void compareAliases(const Comparison& comparison, const std::map<std::string, NameRules>& names,
                    const Groups& groups, NameTrials& trials, std::vector<Change>& changes) {
  std::vector<Namings> candidates;
  for (const auto& [namings, members] : groups)
    candidates.push_back(namings);
  while (const std::optional<Widening> found = trials.together(candidates)) {
    const Namings lead = std::ranges::max(found->namings, {}, [](const Namings& each) {
      return std::pair(liftsVeto(each), isNewlyAllowed(each));
    });
    std::string condition;
    for (const Namings& other : found->namings)
      if (other != lead)
        condition +=
            (condition.empty() ? "if it is the same file as " : " and ") + groups.at(other).front();
    for (const std::string& name : groups.at(lead))
      changes.emplace_back(possibleChange(comparison, name, names.at(name), *found)).condition =
          condition;
    if (trials.exhausted())
      return;
    std::erase(candidates, lead);
  }
}

} // namespace

void compareNames(const Comparison& comparison, std::vector<Change>& changes) {
  const std::map<std::string, NameRules> names = namesOf(comparison);
  if (names.empty())
    return;
  NameTrials trials(comparison);
  std::map<Namings, std::optional<Widening>> answers;
  Groups unreported;
  for (const auto& [name, rules] : names) {
    if (std::optional<Change> certain = liftsVeto(rules.naming)
                                            ? liftedVeto(comparison, name, trials.runnable())
                                            : std::nullopt) {
      changes.emplace_back(std::move(*certain)).name = name;
      continue;
    }
    const auto [answer, isNew] = answers.try_emplace(rules.naming);
    std::optional<Widening>& widening = answer->second;
    if (isNew)
      widening = trials.alone(rules.naming);
    if (widening)
      changes.push_back(possibleChange(comparison, name, rules, *widening));
    else
      unreported[rules.naming].push_back(name);
  }
  compareAliases(comparison, names, unreported, trials, changes);
}

} // namespace ral
