#include "tools/ralc/import/import.h"

#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "ir/policy/fields/net.h"
#include "ir/policy/spelling.h"
#include "runtime/posix/live_file_system.h"
#include "tools/ralc/import/carving.h"
#include "tools/ralc/import/readers.h"
#include "tools/ralc/output/profile_text.h"

#include <llvm/ADT/StringExtras.h>

namespace ral {
namespace {

bool hasAny(const Setting& table, std::string_view keys) {
  return std::ranges::any_of(split(keys, ' '), [&](std::string_view key) {
    return static_cast<bool>(table[std::string(key)]);
  });
}

/// Claude Code's paths start from its own folder in the user's settings, and from the project in a
/// project's, which moves `here` there.
Place claudeFolder(const std::string& path, Surroundings& here) {
  const std::size_t leaf = path.rfind('/') + 1;
  const Path folder = here.resolver.resolve(here.anchors[Anchor::Cwd], path.substr(0, leaf)).real;
  const std::optional<Path> chosen = pathVariable(here.resolver.files(), "CLAUDE_CONFIG_DIR");
  if (Place usual{Anchor::Home, ".claude"}; folder == here.realPathOf(usual))
    return usual;
  if (chosen && folder == here.resolver.resolve(*chosen).real)
    return {Anchor::Root, folder.text()};
  if (folder.name() == ".claude")
    here.anchors.paths[static_cast<std::size_t>(Anchor::Cwd)] = folder.parent();
  return {Anchor::Cwd, "."};
}

ForeignPolicy readAnyTool(SettingsFile& file, const std::string& path, Surroundings& here) {
  const Setting top = file.top();
  const bool claude = !file.isToml() && hasAny(top, "sandbox permissions");
  const bool runtime = !file.isToml() && hasAny(top, "filesystem network");
  if (file.isToml() && hasAny(top, "sandbox_mode sandbox_workspace_write default_permissions "
                                   "permissions approval_policy model profiles projects "
                                   "shell_environment_policy"))
    return readCodex(top);
  if (claude == runtime)
    top.reject(claude ? "mixes the keys of sandbox-runtime and Claude Code"
                      : "holds no sandbox settings that ralc knows",
               "sandbox-runtime's JSON has 'filesystem' and 'network', Claude Code's has 'sandbox' "
               "or 'permissions', and Codex's TOML has 'sandbox_mode' or 'default_permissions'");
  return claude ? readClaudeCode(top, claudeFolder(path, here), here)
                : readSandboxRuntime(top, here);
}

NetField netOf(const ForeignPolicy::Hosts& hosts) {
  NetField net;
  net.lists.emplace_back();
  for (const Endpoint& endpoint : hosts.allowed)
    net.lists.front().entries.push_back({endpoint});
  for (const Endpoint& endpoint : hosts.excluded)
    net.exclusions.push_back({endpoint});
  return net;
}

EnvField envOf(const ForeignPolicy::Environment& environment) {
  EnvLayer layer{Origin{}};
  for (const std::string& name : environment.allowed)
    layer.entries.push_back({.kind = EnvEntry::Kind::Allow, .name = name});
  for (const std::string& name : environment.excluded)
    layer.entries.push_back({.kind = EnvEntry::Kind::Deny, .name = name});
  for (const auto& [name, value] : environment.set)
    layer.entries.push_back({.kind = EnvEntry::Kind::Set, .name = name, .value = value});
  // With no entry the field would not be written, and then everything would pass.
  if (layer.entries.empty())
    layer.entries.push_back({.kind = EnvEntry::Kind::Deny, .name = "*"});
  return {{std::move(layer)}};
}

Profile profileOf(ForeignPolicy& policy, const Surroundings& here) {
  Profile profile;
  if (policy.limitsFiles)
    profile.fs = carve(policy, here);
  profile.guardsProject = policy.guardsProject;
  if (policy.hosts)
    profile.fields.get<NetField>() = netOf(*policy.hosts);
  if (policy.environment != ForeignPolicy::Environment{})
    profile.fields.get<EnvField>() = envOf(policy.environment);
  return profile;
}

} // namespace

std::string importSettings(const std::string& path, Console& console) {
  SettingsFile file(path, console);
  const LiveFileSystem files;
  Resolver resolver(files);
  const std::optional<Path> home = homeOf(files);
  if (!home)
    console.fail(Code::Usage, "import needs HOME, to tell what lies beneath ~");
  Surroundings here{defaultAnchors(workingDirectory(), resolver.resolve(*home).real,
                                   resolver.resolve(tempdirOf(files)).real),
                    resolver};

  ForeignPolicy policy = readAnyTool(file, path, here);
  const Profile profile = profileOf(policy, here);
  if (const std::vector<std::string> keys = file.unreadKeys(); !keys.empty())
    policy.remark(llvm::join(keys, ", "), "left out: a profile has no such setting");

  std::string text = "# A base, imported from the settings of " + policy.tool + ".\n";
  std::set<std::string> said;
  for (const auto& [setting, difference] : policy.remarks) {
    const std::string remark = setting + ' ' + difference;
    if (!said.insert(remark).second)
      continue;
    text += (said.size() == 1 ? "# Where it differs:\n#   " : "#   ") + printable(remark) + '\n';
    console.diagnostics().report(Code::NotImported, {}, remark);
  }
  return text + formatProfile(profile, EmptyFiles::Kept);
}

} // namespace ral
