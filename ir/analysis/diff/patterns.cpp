#include "ir/analysis/diff/comparison.h"
#include "ir/host.h"
#include "ir/policy/regions.h"

#include <map>
#include <set>

namespace ral {
namespace {

Change matchChange(const Comparison& comparison, Operation operation,
                   const RequestClass& requests) {
  Change change = comparison.change(Change::Subject::Match, operation, requests.example);
  change.region = requests.region;
  change.name = *requests.wildcard;
  return change;
}

/// The patterns that refuse `operation` directly beneath `region`, folded.
std::vector<NamePattern> patternsOver(const Policy& policy, Operation operation,
                                      const Path& region) {
  const Fold fold = foldOf(policy.target);
  std::vector<NamePattern> patterns;
  for (const Rule& rule : policy.rules)
    if ((rule.kind == RuleKind::DenyMatch ||
         (isPattern(rule.kind) && operation == Operation::Write)) &&
        foldedPath(rule.path, fold).contains(foldedPath(region, fold)))
      patterns.push_back(foldedPattern(rule.pattern, fold));
  return patterns;
}

/// Whether some name like `wildcard`, but like none of `spared`, could slip past all of `patterns`.
/// That takes an exception with a `*` in each one that fits, and one sample stands for only part
/// of what such wildcards have in common.
bool maySlipPast(const std::vector<NamePattern>& patterns, const std::string& wildcard,
                 const std::vector<std::string>& spared) {
  const auto opens = [&](const std::string& exception) {
    return exception.find('*') != std::string::npos && commonWildcard(wildcard, exception) &&
           !coverWildcard(spared, exception);
  };
  const auto fits = [&](const NamePattern& pattern) { return pattern.fits(wildcard); };
  return wildcard.find('*') != std::string::npos && std::ranges::any_of(patterns, fits) &&
         std::ranges::all_of(patterns, [&](const NamePattern& pattern) {
           return !fits(pattern) || std::ranges::any_of(pattern.except, opens);
         });
}

/// Whether the class may hold a difference that its example does not show.
bool isUndecided(const Comparison& comparison, Operation operation, const RequestClass& requests) {
  const Judge& wider = comparison.wider.judge;
  const Judge& narrower = comparison.narrower.judge;
  const std::string& wildcard = *requests.wildcard;
  if (wildcard.find('*') == std::string::npos || narrower.permits(operation, requests.example) ||
      !wider.decide(operation, requests.example).supported() ||
      wider.decide(Operation::Read, requests.region).excluded() ||
      (operation == Operation::Write && wider.decide(operation, requests.region).excluded()))
    return false;
  const auto widers = patternsOver(comparison.wider.policy, operation, requests.region);
  if (!narrower.permits(operation, requests.region))
    return wider.permits(operation, requests.region) && maySlipPast(widers, wildcard, {});
  return std::ranges::any_of(patternsOver(comparison.narrower.policy, operation, requests.region),
                             [&](const NamePattern& own) {
                               return own.fits(wildcard) &&
                                      maySlipPast(widers, wildcard, own.except);
                             });
}

} // namespace

bool samePatterns(const Policy& a, const Policy& b) {
  const auto patternsOf = [](const Policy& policy) {
    std::set<std::tuple<RuleKind, Path, NamePattern>> patterns;
    for (const Rule& rule : policy.rules)
      if (isPattern(rule.kind))
        patterns.emplace(rule.kind, rule.path, rule.pattern);
    return patterns;
  };
  return patternsOf(a) == patternsOf(b);
}

void comparePatterns(const Comparison& comparison, Operation operation,
                     std::vector<Change>& changes) {
  const auto wholeRegionDiffers = [&](const Path& region) {
    const auto itself =
        std::ranges::lower_bound(comparison.classes, region, {}, &RequestClass::region);
    return comparison.differs(operation,
                              static_cast<std::size_t>(itself - comparison.classes.begin()) + 1);
  };
  std::map<const std::string*, const Path*> outermost; // By wildcard.
  bool anyWholeRegion = false;
  for (const RequestClass& requests : comparison.matched) {
    if (wholeRegionDiffers(requests.region)) {
      anyWholeRegion = true;
    } else if (comparison.differs(operation, requests.example)) {
      const Path*& reported = outermost[requests.wildcard];
      if (reported && reported->contains(requests.region))
        continue;
      reported = &requests.region;
      changes.push_back(matchChange(comparison, operation, requests));
    }
  }
  if (anyWholeRegion || !outermost.empty())
    return;
  const auto undecided =
      std::ranges::find_if(comparison.matched, [&](const RequestClass& requests) {
        return isUndecided(comparison, operation, requests);
      });
  if (undecided == comparison.matched.end())
    return;
  changes.push_back(matchChange(comparison, operation, *undecided));
  changes.back().possible = true;
  changes.back().condition = "if one also fits an exception";
}

} // namespace ral
