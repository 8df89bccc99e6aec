#include "lowering/binding/environment.h"

#include <algorithm>

namespace ral {
namespace {

/// Git refuses to start if it is told of more numbered settings than it finds.
void withholdGitsCount(CommandEnvironment& environment) {
  const auto isNumbered = [](const std::string& name) {
    return name.starts_with("GIT_CONFIG_KEY_") || name.starts_with("GIT_CONFIG_VALUE_");
  };
  const auto isCount = [](const std::string& entry) {
    return entry.starts_with("GIT_CONFIG_COUNT=");
  };
  if (std::ranges::any_of(environment.withheld, isNumbered) &&
      std::erase_if(environment.entries, isCount) > 0)
    environment.withheld.emplace_back("GIT_CONFIG_COUNT");
}

/// Those are for the gateway. From inside they would lead nowhere, and may hold a password.
bool namesProxy(std::string_view name) {
  return name.ends_with("_proxy") || name.ends_with("_PROXY");
}

} // namespace

bool isUnaskedLoaderVariable(const Policy& policy, const EnvField& env, Variable variable) {
  const std::string_view name = variable.name;
  return (name == "LD_PRELOAD" || name == "LD_AUDIT" || name == "LD_LIBRARY_PATH") &&
         policy.target == Target::Linux && policy.confines() && !env.allows(variable);
}

CommandEnvironment commandEnvironment(const Policy& policy,
                                      std::span<const std::string_view> entries) {
  const auto env = policy.field<EnvField>();
  const bool hasGateway = policy.field<NetField>().needsGateway();
  CommandEnvironment environment;
  for (const std::string_view entry : entries) {
    const Variable variable = Variable::of(entry);
    if (env.settingOf(variable.name) || (hasGateway && namesProxy(variable.name)))
      continue;
    if (!env.passes(variable))
      environment.withheld.emplace_back(variable.value ? variable.name : "(malformed)");
    else if (!isUnaskedLoaderVariable(policy, env, variable))
      environment.entries.emplace_back(entry);
  }
  withholdGitsCount(environment);
  for (const EnvLayer& layer : env.layers)
    for (const EnvEntry& entry : layer.entries)
      if (entry.kind == EnvEntry::Kind::Set && env.settingOf(entry.name) == &entry)
        environment.entries.push_back(entry.name + '=' + entry.value);
  std::ranges::sort(environment.withheld);
  return environment;
}

std::vector<std::string_view> entriesOf(const char* const* environment) {
  std::vector<std::string_view> entries;
  for (; environment && *environment; ++environment)
    entries.emplace_back(*environment);
  return entries;
}

} // namespace ral
