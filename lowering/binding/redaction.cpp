#include "lowering/binding/redaction.h"

#include "ir/policy/settings_text.h"

#include <algorithm>

namespace ral {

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
