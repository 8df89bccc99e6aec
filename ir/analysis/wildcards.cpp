#include "ir/analysis/wildcards.h"

#include "ir/policy/regions.h"

#include <set>

// No wildcard can spell a `*`, so a wildcard's own text is the least special name that fits it.

namespace ral {

bool coverWildcard(const std::vector<std::string>& wildcards, std::string_view inner) {
  return std::ranges::any_of(wildcards,
                             [&](const std::string& outer) { return fitsWildcard(inner, outer); });
}

std::optional<std::string> commonWildcard(std::string_view a, std::string_view b) {
  if (fitsWildcard(a, b))
    return std::string(a);
  if (fitsWildcard(b, a))
    return std::string(b);
  if (a.find('*') == std::string_view::npos || b.find('*') == std::string_view::npos)
    return std::nullopt;
  const auto head = [](std::string_view text) { return text.substr(0, text.find('*')); };
  const auto tail = [](std::string_view text) { return text.substr(text.rfind('*') + 1); };
  const auto middle = [](std::string_view text) {
    return text.substr(text.find('*'), text.rfind('*') - text.find('*'));
  };
  std::string both(std::ranges::max(head(a), head(b), {}, &std::string_view::size));
  both.append(middle(a)).append(middle(b)).append("*");
  both += std::ranges::max(tail(a), tail(b), {}, &std::string_view::size);
  return fitsWildcard(both, a) && fitsWildcard(both, b) ? std::optional(both) : std::nullopt;
}

NameSamples::NameSamples(std::initializer_list<const Policy*> policies, Fold fold) : fold_(fold) {
  std::set<std::string> names;
  std::set<std::string> exceptions;
  for (const Policy* policy : policies)
    for (const Rule& rule : policy->rules) {
      if (!isPattern(rule.kind))
        continue;
      const NamePattern pattern = foldedPattern(rule.pattern, fold);
      names.insert(pattern.names.begin(), pattern.names.end());
      exceptions.insert(pattern.except.begin(), pattern.except.end());
      places_.push_back(foldedPath(rule.path, fold));
      fitEveryName_ |= coverWildcard(pattern.names, "*");
    }
  std::set<std::string> all = names;
  for (const std::string& exception : exceptions) {
    all.insert(exception);
    for (const std::string& name : names)
      if (std::optional<std::string> common = commonWildcard(name, exception))
        all.insert(std::move(*common));
  }
  wildcards_.assign(all.begin(), all.end());
}

std::string NameSamples::instanceOf(const std::string& wildcard) const {
  std::string plain;
  for (const char letter : wildcard)
    plain += letter == '*' ? "any" : std::string(1, letter);
  const bool special = std::ranges::any_of(wildcards_, [&](const std::string& other) {
    return fitsWildcard(plain, other) && !fitsWildcard(wildcard, other);
  });
  return special ? wildcard : plain;
}

bool NameSamples::reach(const Path& region) const {
  if (places_.empty())
    return false;
  const Path folded = foldedPath(region, fold_);
  return std::ranges::any_of(places_, [&](const Path& under) { return under.contains(folded); });
}

} // namespace ral
