#include "ir/analysis/classes.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>
#include <span>

namespace ral {
namespace {

constexpr std::size_t maxNamedClasses = 200'000;

template <class Item>
void sortUnique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

/// A file name that no rule mentions, in any spelling.
std::string freshName(const std::vector<Path>& mentioned, const std::vector<std::string>& vetoed,
                      Fold fold, const NameSamples& samples) {
  const std::string stem = "any-file";
  llvm::StringSet<> taken;
  const auto take = [&](std::string_view name) {
    const std::string folded = fold ? fold(name) : std::string(name);
    // Without its extension, which a veto on Windows ignores.
    if (folded.starts_with(stem) || folded.starts_with('*'))
      taken.insert(folded.substr(0, folded.find('.')));
  };
  for (const Path& path : mentioned)
    std::ranges::for_each(path.components(), take);
  std::ranges::for_each(vetoed, take);
  std::string name = stem;
  for (int attempt = 2; taken.contains(name); ++attempt)
    name = stem + "-" + std::to_string(attempt);
  if (std::ranges::any_of(samples.wildcards(), [&](const std::string& wildcard) {
        return fitsWildcard(name, wildcard) && !fitsWildcard("*", wildcard);
      }))
    for (name = "*"; taken.contains(name);)
      name += '*';
  return name;
}

/// With `/Work` allowed and `/work/keys` excluded, `/Work/keys` is a class that neither mentions.
void addRespellings(std::vector<Path>& mentioned, Fold fold) {
  const auto forEachPrefix = [&](const Path& path, auto visit) {
    std::string folded;
    std::size_t length = 0;
    for (const std::string_view name : path.components()) {
      (folded += '/') += fold(name);
      length += 1 + name.size();
      visit(folded, length);
    }
  };
  llvm::StringMap<std::vector<const Path*>> spellings;
  for (const Path& path : mentioned)
    forEachPrefix(path, [&](const std::string& folded, std::size_t length) {
      if (length == path.text().size())
        spellings[folded].push_back(&path);
    });

  std::vector<Path> respelt;
  for (const Path& path : mentioned)
    forEachPrefix(path, [&](const std::string& folded, std::size_t length) {
      const std::string_view text = path.text();
      if (const auto known = spellings.find(folded); known != spellings.end())
        for (const Path* other : known->second)
          if (other->text() != text.substr(0, length))
            respelt.push_back(*other / text.substr(length));
    });
  mentioned.insert(mentioned.end(), respelt.begin(), respelt.end());
  sortUnique(mentioned);
}

} // namespace

std::vector<Path> mentionedPaths(const Policy& policy) {
  std::vector<Path> paths;
  for (const Rule& rule : policy.rules) {
    if (!isName(rule.kind))
      paths.push_back(rule.path);
    if (rule.kind == RuleKind::GuardGitdir) // These two stand for all that it holds.
      paths.insert(paths.end(), {rule.path / "config", rule.path / "hooks"});
  }
  return paths;
}

std::vector<std::string> vetoedNames(const Policy& policy) {
  std::vector<std::string> names;
  for (const Rule& rule : policy.rules)
    if (rule.kind == RuleKind::DenyRunName)
      names.push_back(rule.name);
  sortUnique(names);
  return names;
}

std::vector<RequestClass> pathClasses(std::vector<Path> mentioned,
                                      const std::vector<std::string>& vetoed, Fold fold,
                                      const NameSamples& samples) {
  mentioned.emplace_back();
  sortUnique(mentioned);
  if (fold)
    addRespellings(mentioned, fold);
  const std::string fresh = freshName(mentioned, vetoed, fold, samples);
  std::vector<RequestClass> classes;
  classes.reserve(2 * mentioned.size());
  for (const Path& region : mentioned) {
    classes.push_back({RequestClass::Extent::Itself, region, region});
    classes.push_back({RequestClass::Extent::Beneath, region, region / fresh});
  }
  return classes;
}

std::vector<RequestClass> matchedClasses(std::span<const RequestClass> paths,
                                         const NameSamples& samples) {
  std::vector<std::string> names;
  for (const std::string& wildcard : samples.wildcards())
    names.push_back(samples.instanceOf(wildcard));
  std::vector<RequestClass> classes;
  for (const RequestClass& beneath : paths) {
    if (beneath.extent != RequestClass::Extent::Beneath || !samples.reach(beneath.region))
      continue;
    for (std::size_t index = 0; index < names.size(); ++index) {
      const auto addIn = [&](const Path& folder) {
        classes.push_back({RequestClass::Extent::Matched, beneath.region, folder / names[index],
                           &samples.wildcards()[index]});
      };
      if (!std::ranges::binary_search(paths, beneath.region / names[index], {},
                                      &RequestClass::region)) {
        addIn(beneath.region);
        continue;
      }
      // The name directly in the region is a class of its own, so this one is a step further down.
      addIn(beneath.example);
      if (samples.fitEveryName())
        for (const std::string& step : names)
          addIn(beneath.region / step);
    }
  }
  return classes;
}

std::vector<RequestClass> requestClasses(std::vector<Path> mentioned,
                                         const std::vector<std::string>& vetoed, Fold fold,
                                         const NameSamples& samples) {
  std::vector<RequestClass> classes = pathClasses(std::move(mentioned), vetoed, fold, samples);
  const std::size_t regions = classes.size() / 2;
  // Generated rules may go wrong inside a match, or inside a folder that can be moved.
  const std::string fresh(classes[1].example.name());
  for (RequestClass& matched : matchedClasses(classes, samples)) {
    const Path entry = matched.example;
    for (const Path& example : {entry, entry / fresh, entry.parent() / fresh / entry.name()}) {
      matched.example = example;
      classes.push_back(matched);
    }
  }
  const std::size_t names = vetoed.size();
  const auto add = [&](std::size_t region, std::size_t name) {
    RequestClass named = classes[(2 * region) + 1];
    named.extent = RequestClass::Extent::Named;
    // The name directly in the region may be mentioned itself, or lead to a path that is.
    const Path direct = named.region / vetoed[name];
    const auto paths = std::span(classes).first(2 * regions);
    const auto next = std::ranges::lower_bound(paths, direct, {}, &RequestClass::region);
    const bool free = next == paths.end() || !direct.contains(next->region);
    named.example = free ? direct : named.example / vetoed[name];
    classes.push_back(std::move(named));
  };
  if (regions * names <= maxNamedClasses)
    for (std::size_t pair = 0; pair < regions * names; ++pair)
      add(pair / names, pair % names);
  else
    for (std::size_t pair = 0; pair < std::max(regions, names); ++pair)
      add(pair % regions, pair % names);
  return classes;
}

} // namespace ral
