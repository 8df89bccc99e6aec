// The questions that tell two `env` fields apart. A wildcard serves as its own example: read as a
// name, with `*` as a character like any other, it fits only the wildcards that cover all of it.

#include "ir/base/error.h"
#include "ir/base/name_pattern.h"
#include "ir/policy/fields/env.h"

#include <algorithm>
#include <set>

namespace ral {
namespace {

using Kind = EnvEntry::Kind;
using Names = std::set<std::string>;

constexpr std::string_view credentialValue = "scheme://user:password@host";
constexpr std::string_view plainValue = "any-other-value";
constexpr std::size_t maxWildcards = 100'000;

/// The widest wildcard that fits only what both fit, taking their inner parts in one order.
std::optional<std::string> overlap(const std::string& a, const std::string& b) {
  if (fitsWildcard(a, b) || fitsWildcard(b, a))
    return fitsWildcard(a, b) ? a : b;
  const auto head = [](const std::string& text) { return text.substr(0, text.find('*')); };
  const auto tail = [](const std::string& text) { return text.substr(text.rfind('*') + 1); };
  const auto inner = [](const std::string& text) {
    return text.substr(text.find('*'), text.rfind('*') - text.find('*'));
  };
  const std::string& longerHead = head(a).size() > head(b).size() ? a : b;
  const std::string& longerTail = tail(a).size() > tail(b).size() ? a : b;
  std::string both = head(longerHead) + inner(a) + inner(b) + '*' + tail(longerTail);
  return fitsWildcard(both, a) && fitsWildcard(both, b) ? std::optional(std::move(both))
                                                        : std::nullopt;
}

Names namesIn(const EnvLayer& layer, bool excluded) {
  Names names;
  for (const EnvEntry& entry : layer.entries) {
    if (entry.kind == Kind::Group && !excluded)
      for (const std::string_view member : membersOf(entry.group))
        names.emplace(member);
    else if (entry.kind != Kind::Group && (entry.kind == Kind::Deny) == excluded)
      names.insert(entry.name);
  }
  return names;
}

/// Each name that a list spells out, and each overlap of wildcards from different lists.
Names distinctNames(const std::vector<EnvLayer>& layers) {
  std::set<Names> lists;
  for (const EnvLayer& layer : layers)
    lists.insert({namesIn(layer, false), namesIn(layer, true)});
  Names names;
  Names wildcards{"*"};
  for (const Names& list : lists) {
    const Names earlier = wildcards;
    for (const std::string& name : list) {
      if (name.find('*') == std::string::npos) {
        names.insert(name);
        continue;
      }
      for (const std::string& other : earlier)
        if (std::optional<std::string> both = overlap(name, other))
          wildcards.insert(std::move(*both));
      if (wildcards.size() > maxWildcards)
        throw Error("the wildcards of env overlap in too many ways to compare");
    }
  }
  names.merge(wildcards);
  return names;
}

} // namespace

std::vector<std::string> EnvField::examples() const {
  if (layers.empty())
    return {};
  const Names distinct = distinctNames(layers);
  std::vector<std::string> names(distinct.begin(), distinct.end());
  // The widest first, so that each stands for those that it covers.
  std::ranges::stable_sort(names, {}, [](const std::string& name) {
    return name.find('*') == std::string::npos ? SIZE_MAX
                                               : name.size() - std::ranges::count(name, '*');
  });
  std::vector<std::string> examples = names;
  for (const std::string& name : names)
    examples.push_back(name + '=' + std::string(credentialValue));
  for (const EnvLayer& layer : layers)
    for (const EnvEntry& entry : layer.entries)
      if (entry.kind == Kind::Set)
        examples.insert(examples.end(), {entry.name + '=' + entry.value,
                                         entry.name + '=' + std::string(plainValue)});
  return examples;
}

bool EnvField::covers(std::string_view wider, std::string_view narrower) {
  const Variable wide = Variable::of(wider);
  const Variable narrow = Variable::of(narrower);
  return fitsWildcard(narrow.name, wide.name) && (!wide.value || wide.value == narrow.value);
}

std::string EnvField::describe(std::string_view argument) {
  const auto [name, value] = Variable::of(argument);
  const bool many = name.find('*') != std::string_view::npos;
  std::string text =
      name == "*" ? "have any other variable"
                  : (many ? "have the variables " : "have the variable ") + std::string(name);
  if (value == credentialValue)
    return text + ", with a credential in it";
  if (value == plainValue)
    return text + ", with the caller's value";
  return value ? text + '=' + std::string(*value) : text;
}

} // namespace ral
