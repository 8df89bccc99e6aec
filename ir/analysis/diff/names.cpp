#include "ir/analysis/diff/comparison.h"

#include <bit>
#include <map>

namespace ral {
namespace {

/// Past this many trials, a name counts as a possible change without one.
constexpr std::size_t maxTrials = 20'000'000;

/// What one policy says of a bare name.
struct Naming {
  LayerSet allowedBy = 0;
  bool vetoed = false;
  auto operator<=>(const Naming&) const = default;
};

/// All that decides a class of requests, were a name's file to lie in it.
struct Standing {
  LayerSet lackRunning = 0;
  LayerSet lackReading = 0;
  bool runExcluded = false;
  bool readExcluded = false;
  auto operator<=>(const Standing&) const = default;

  bool permits(Operation operation, Naming naming) const {
    const LayerSet lacking = lackRunning & ~naming.allowedBy;
    const bool reads = !readExcluded && (lackReading & ~readersOf(naming.allowedBy, ~lacking)) == 0;
    return reads &&
           (operation == Operation::Read || (lacking == 0 && !runExcluded && !naming.vetoed));
  }
};

template <class Value>
struct Both {
  Value wider, narrower;
  auto operator<=>(const Both&) const = default;
};

struct NameRules {
  Both<Naming> naming;
  const Rule* allowance = nullptr; ///< The wider policy's.
  const Rule* veto = nullptr;      ///< The narrower policy's.
};

Standing standingOf(const Judge& judge, const Path& request) {
  const Decision run = judge.decide(Operation::Run, request);
  const Decision read = judge.decide(Operation::Read, request);
  return {run.missing == Operation::Run ? run.lacking : 0, read.lacking, run.excluded(),
          read.excluded()};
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

/// Tries a name's file in every class that the two policies treat in a distinct way.
class NameTrials {
public:
  explicit NameTrials(const Comparison& comparison) {
    for (const RequestClass& requests : comparison.classes) {
      const Both<Standing> standing{standingOf(comparison.wider.judge, requests.example),
                                    standingOf(comparison.narrower.judge, requests.example)};
      if (examples_.try_emplace(standing, &requests.example).second &&
          standing.wider != standing.narrower)
        unequal_.emplace(standing, &requests.example);
      if (!runnable_ && requests.extent == RequestClass::Extent::Beneath &&
          standing.wider.permits(Operation::Run, {}))
        runnable_ = &requests.example;
    }
  }

  /// A path beneath which the wider policy runs everything; null if there is none.
  const Path* runnable() const { return runnable_; }

  /// An operation that the name may gain, and a class in which it would.
  std::optional<std::pair<Operation, const Path*>> widening(Both<Naming> naming) {
    const auto [known, isNew] = answers_.try_emplace(naming);
    for (const Operation operation : {Operation::Run, Operation::Read})
      if (isNew && !known->second)
        if (const Path* example = find(operation, naming))
          known->second.emplace(operation, example);
    return known->second;
  }

private:
  const Path* find(Operation operation, Both<Naming> naming) {
    const bool sameNaming = naming.wider == naming.narrower;
    for (const auto& [standing, example] : sameNaming ? unequal_ : examples_) {
      const auto gains = [&, &both = standing](Operation tried, Both<Naming> with) {
        return both.wider.permits(tried, with.wider) &&
               !both.narrower.permits(tried, with.narrower);
      };
      // A region that is already listed needs no line for each name that might lie in it.
      const bool listed = gains(operation, {}) || (sameNaming && gains(Operation::Read, {}));
      if (++trials_ > maxTrials || (!listed && gains(operation, naming)))
        return example;
    }
    return nullptr;
  }

  std::map<Both<Standing>, const Path*> examples_;
  std::map<Both<Standing>, const Path*> unequal_;
  std::map<Both<Naming>, std::optional<std::pair<Operation, const Path*>>> answers_;
  const Path* runnable_ = nullptr;
  std::size_t trials_ = 0;
};

/// A lifted veto is a certain change wherever a whole folder may run.
std::optional<Change> liftedVeto(const Comparison& comparison, const std::string& name,
                                 const Path* runnable) {
  if (runnable)
    for (const Path& file : {runnable->parent() / name, *runnable / name})
      if (comparison.differs(Operation::Run, file))
        return comparison.change(Change::Subject::Name, Operation::Run, file);
  return std::nullopt;
}

} // namespace

void compareNames(const Comparison& comparison, std::vector<Change>& changes) {
  const std::map<std::string, NameRules> names = namesOf(comparison);
  if (names.empty())
    return;
  LayerSet allowingSomeName = 0;
  for (const auto& [name, rules] : names)
    allowingSomeName |= rules.naming.wider.allowedBy;

  NameTrials trials(comparison);
  for (const auto& [name, rules] : names) {
    Both<Naming> naming = rules.naming;
    const bool lifted = naming.narrower.vetoed && !naming.wider.vetoed;
    if (std::optional<Change> certain =
            lifted ? liftedVeto(comparison, name, trials.runnable()) : std::nullopt) {
      changes.emplace_back(std::move(*certain)).name = name;
      continue;
    }
    // Another layer's name may be the same file, as python and python3 often are.
    const bool newlyAllowed =
        std::popcount(naming.wider.allowedBy) > std::popcount(naming.narrower.allowedBy);
    if (lifted || newlyAllowed)
      naming.wider.allowedBy = allowingSomeName;
    const auto found = trials.widening(naming);
    if (!found)
      continue;
    const auto [operation, example] = *found;
    Change change{.gained = comparison.wider.isNew,
                  .possible = true,
                  .subject = Change::Subject::Name,
                  .operation = operation,
                  .name = name,
                  .example = "run " + name};
    const Decision refusal = comparison.narrower.judge.decide(operation, *example);
    if (lifted)
      change.rule = comparison.narrower.cite(*rules.veto);
    else if (refusal.excluded() && !newlyAllowed)
      change.rule = comparison.blame(operation, *example);
    else if (rules.allowance)
      change.rule = comparison.wider.cite(*rules.allowance);
    else
      change.rule = comparison.narrower.cite({comparison.narrower.policy.layers.front().source});
    changes.push_back(std::move(change));
  }
}

} // namespace ral
