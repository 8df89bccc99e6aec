#include "lowering/binding/redaction.h"

#include "ir/policy/settings_text.h"

#include <algorithm>

namespace ral {
namespace {

/// The exclusions for those of `seeds` that would be read only since a program's folder is.
std::vector<Rule> exclusionsFor(const std::vector<Seed>& seeds, const Policy& policy) {
  std::vector<Rule> exclusions;
  for (const Rule& settings : policy.rules) {
    const auto isCoveredBy = [&](RuleKind kind) {
      return std::ranges::any_of(policy.rules, [&](const Rule& rule) {
        return rule.kind == kind && rule.layer == settings.layer && !rule.withholdsTokens &&
               rule.path.contains(settings.path);
      });
    };
    if (settings.withholdsTokens && std::ranges::count(seeds, settings.path, &Seed::at) > 0 &&
        isCoveredBy(RuleKind::RunDir) && !isCoveredBy(RuleKind::Read) &&
        !isCoveredBy(RuleKind::Write))
      exclusions.push_back({.kind = RuleKind::Deny,
                            .layer = settings.layer,
                            .path = settings.path,
                            .origin = settings.origin,
                            .spelling = "an installation's settings, which hold a token"});
  }
  return exclusions;
}

} // namespace

std::vector<Seed> redactSettings(Projection& projection, const FileSystem& files, Fold fold) {
  Policy& policy = projection.policy;
  Resolver resolver(files);
  std::vector<Seed> seeds;
  for (const Rule& rule : policy.rules) {
    if (!rule.withholdsTokens || !resolver.resolve(rule.path).links.empty())
      continue;
    const std::string text = files.head(rule.path, largestSettingsFile);
    if (text.size() == largestSettingsFile || holdsTokens(text))
      seeds.push_back({rule.path, withoutTokens(text)});
  }
  if (seeds.empty())
    return seeds;

  for (Rule& exclusion : exclusionsFor(seeds, policy))
    policy.rules.push_back(std::move(exclusion));
  const Judge before(policy, fold);
  std::erase_if(policy.rules, [&](const Rule& rule) {
    return rule.withholdsTokens && std::ranges::count(seeds, rule.path, &Seed::at) > 0;
  });
  const Judge after(policy, fold);
  std::erase_if(
      seeds, [&](const Seed& seed) { return after.decide(Operation::Read, seed.at).supported(); });
  std::erase_if(projection.grants, [&](const Grant& grant) {
    return std::ranges::count(seeds, grant.path, &Seed::at) > 0;
  });
  std::erase_if(seeds, [&](const Seed& seed) { return !before.permits(Operation::Read, seed.at); });
  return seeds;
}

} // namespace ral
