#include "ir/policy/fields/env.h"

#include "ir/base/name_pattern.h"
#include "ir/base/text.h"
#include "ir/policy/fields/credentials.h"

#include <algorithm>

namespace ral {

using Kind = EnvEntry::Kind;

Variable Variable::of(std::string_view entry) {
  const std::size_t equals = entry.find('=', 1); // On Windows a name may begin with one.
  if (equals == std::string_view::npos)
    return {entry};
  return {entry.substr(0, equals), entry.substr(equals + 1)};
}

const EnvEntry* EnvLayer::find(Kind kind, std::string_view name) const {
  const auto last = std::find_if(entries.rbegin(), entries.rend(), [&](const EnvEntry& entry) {
    if (entry.kind != kind)
      return false;
    if (kind == Kind::Group)
      return isMember(name, entry.group);
    return foldsCase ? fitsWildcard(asciiUpper(name), asciiUpper(entry.name))
                     : fitsWildcard(name, entry.name);
  });
  return last == entries.rend() ? nullptr : &*last;
}

const EnvEntry* EnvLayer::allowance(Variable variable) const {
  if (const EnvEntry* named = find(Kind::Allow, variable.name))
    return named;
  const EnvEntry* group = find(Kind::Group, variable.name);
  return group && !looksLikeCredential(variable.name, variable.value.value_or("")) ? group
                                                                                   : nullptr;
}

void EnvField::extend(const EnvField& fragment) {
  for (const EnvLayer& added : fragment.layers) {
    std::vector<EnvEntry>& own = (layers.empty() ? layers.emplace_back() : layers.front()).entries;
    own.insert(own.end(), added.entries.begin(), added.entries.end());
  }
}

void EnvField::meet(const EnvField& next) {
  layers.insert(layers.end(), next.layers.begin(), next.layers.end());
}

void EnvField::adaptTo(Target target) {
  for (EnvLayer& layer : layers)
    layer.foldsCase = target == Target::Windows;
}

bool EnvField::permits(std::string_view argument) const {
  const Variable variable = Variable::of(argument);
  if (const EnvEntry* setting = settingOf(variable.name))
    return !variable.value || variable.value == setting->value;
  return passes(variable);
}

bool EnvField::confines() const {
  // Outside a sandbox, the command could read what is withheld from the processes around it.
  return std::ranges::any_of(layers, [](const EnvLayer& layer) {
    return layer.limitsAt || std::ranges::count(layer.entries, Kind::Deny, &EnvEntry::kind) > 0;
  });
}

bool EnvField::passes(Variable variable) const {
  return std::ranges::all_of(layers, [&](const EnvLayer& layer) {
    return !layer.find(Kind::Deny, variable.name) && (!layer.limitsAt || layer.allowance(variable));
  });
}

bool EnvField::allows(Variable variable) const {
  return std::ranges::any_of(layers,
                             [&](const EnvLayer& layer) { return layer.allowance(variable); });
}

const EnvEntry* EnvField::settingOf(std::string_view name) const {
  const EnvEntry* setting = nullptr;
  for (const EnvLayer& layer : layers)
    if (const EnvEntry* own = layer.find(Kind::Set, name); own || layer.find(Kind::Deny, name))
      setting = own;
  return setting;
}

} // namespace ral
