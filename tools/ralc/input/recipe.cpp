#include "tools/ralc/input/recipe.h"

#include "frontend/bases.h"
#include "runtime/posix/live_file_system.h"

namespace ral {
namespace {

Target liveTarget() {
  return LiveFileSystem().target();
}

std::optional<ManifestText> typed(const std::optional<std::string>& word) {
  return word ? std::optional(ManifestText{*word}) : std::nullopt;
}

/// Refuses options that the chosen source of the policy would silently ignore.
void checkCombination(const PolicyOptions& options, Console& console) {
  if (options.manifest && !options.profile)
    console.fail(Code::Usage, "--manifest needs --profile");
  const auto refuse = [&](bool given, const std::string& option) {
    if (given)
      console.fail(Code::Usage, option + " cannot be combined with " +
                                    (options.profile ? "--profile" : "--artifact"));
  };
  if (options.profile || options.artifact)
    refuse(options.base.has_value(), "--base");
  if (options.artifact && !options.profile)
    refuse(!options.extensions.empty(), "--extend");
  if (options.artifact) {
    refuse(options.unguarded, "--unguarded");
    refuse(options.agent.has_value(), "--agent");
  }
  if (options.artifact && !options.oneOffs.empty())
    console.fail(Code::Usage,
                 options.oneOffs.front().option + " cannot be combined with --artifact",
                 "an artifact can only be narrowed: give the option to ralc build");
  if (options.profile) {
    refuse(options.artifact.has_value(), "--artifact");
    refuse(options.cwd.has_value(), "--cwd");
  }
}

/// Adds to `recipe` the options that every source of a policy takes.
void applyOptions(const PolicyOptions& options, Recipe& recipe) {
  // The manifest's relative paths start at its folder, but these start at the working folder.
  const auto path = [&](const std::string& word) {
    const bool moves = recipe.workspace && !word.starts_with('/') && !word.starts_with('~');
    return ManifestText{moves ? (workingDirectory() / word).relativeTo(recipe.workspace->folder)
                              : word};
  };
  ManifestProfile& profile = recipe.profile;
  if (options.agent)
    profile.agent = options.agent;
  for (const std::string& word : options.extensions)
    profile.extensions.push_back(path(word));
  for (const std::string& word : options.restrictions)
    profile.restrictions.push_back(isBaseName(word) ? ManifestText{word} : path(word));
  for (const std::string& word : options.credentials)
    profile.credentials.push_back(path(word));
  if (options.self)
    profile.self = path(*options.self);
  if (options.scratch)
    profile.scratch = path(*options.scratch);
  if (options.host)
    recipe.host = path(*options.host);
  if (options.arch)
    profile.arch = options.arch;
  profile.allowHome |= options.allowHome;
  profile.unguarded |= options.unguarded;
  recipe.oneOffs = options.oneOffs;
  recipe.cwd = options.cwd;
  recipe.home = options.home;
}

Recipe describedRecipe(const std::shared_ptr<const Workspace>& workspace,
                       const ManifestProfile& profile, Target target) {
  Recipe recipe{.profile = profile, .workspace = workspace, .target = target, .stockHost = true};
  if (const auto host = profile.hosts.find(target); host != profile.hosts.end())
    recipe.host = host->second;
  return recipe;
}

Recipe localRecipe(const std::shared_ptr<const Workspace>& workspace,
                   const ManifestProfile& profile, Target target) {
  if (target != liveTarget())
    return describedRecipe(workspace, profile, target);
  Recipe recipe{.profile = profile, .workspace = workspace, .target = target};
  recipe.profile.relocatable = false;
  return recipe;
}

/// An artifact that travels is built on the host of its golden files, so that it permits what was
/// reviewed and nothing that happens to be on the builder's `PATH`.
Recipe buildRecipe(const std::shared_ptr<const Workspace>& workspace,
                   const ManifestProfile& profile, Target target) {
  return (profile.relocatable ? describedRecipe : localRecipe)(workspace, profile, target);
}

std::vector<Target> targetsOf(const ManifestProfile& profile, Target otherwise) {
  return profile.targets.empty() ? std::vector{otherwise} : profile.targets;
}

std::shared_ptr<const Workspace> workspaceOf(const PolicyOptions& options, Console& console) {
  return options.profile ? std::make_shared<Workspace>(
                               openWorkspaceOf(*options.profile, options.manifest, console))
                         : nullptr;
}

} // namespace

Recipe chooseRecipe(const PolicyOptions& options, Console& console) {
  checkCombination(options, console);
  Recipe recipe{.profile = {.base = typed(options.base)},
                .artifact = options.artifact,
                .target = options.target};
  if (options.profile) {
    const auto workspace = workspaceOf(options, console);
    const ManifestProfile& profile = *findProfile(workspace->manifest, *options.profile);
    const std::vector<Target> targets = targetsOf(profile, liveTarget());
    const Target usual = std::ranges::count(targets, liveTarget()) > 0 ? liveTarget() : targets[0];
    recipe = localRecipe(workspace, profile, options.target.value_or(usual));
  }
  applyOptions(options, recipe);
  return recipe;
}

std::vector<Recipe> chooseBuilds(const PolicyOptions& options, Console& console) {
  if (!options.profile)
    return {chooseRecipe(options, console)};
  checkCombination(options, console);
  const auto workspace = workspaceOf(options, console);
  const ManifestProfile& profile = *findProfile(workspace->manifest, *options.profile);
  std::vector<Recipe> recipes;
  for (const Target target :
       options.target ? std::vector{*options.target} : targetsOf(profile, liveTarget()))
    applyOptions(options, recipes.emplace_back(buildRecipe(workspace, profile, target)));
  return recipes;
}

std::vector<Recipe> allBuilds(const std::shared_ptr<const Workspace>& workspace) {
  std::vector<Recipe> recipes;
  for (const ManifestProfile& profile : workspace->manifest.profiles)
    for (const Target target : targetsOf(profile, liveTarget()))
      recipes.push_back(buildRecipe(workspace, profile, target));
  return recipes;
}

std::vector<Recipe> allGoldens(const std::shared_ptr<const Workspace>& workspace) {
  std::vector<Recipe> recipes;
  for (const ManifestProfile& profile : workspace->manifest.profiles)
    for (const Target target : targetsOf(profile, Target::Linux))
      recipes.push_back(describedRecipe(workspace, profile, target));
  return recipes;
}

std::string stemOf(const Recipe& recipe) {
  return recipe.profile.name + "." + std::string(nameOf(recipe.target.value_or(liveTarget())));
}

} // namespace ral
