#include "tools/ralc/input/stack.h"

#include "frontend/agents.h"
#include "frontend/bases.h"
#include "frontend/load_profile.h"
#include "runtime/posix/live_file_system.h"
#include "tools/ralc/input/default_exclusions.h"
#include "tools/ralc/input/one_off_options.h"

namespace ral {
namespace {

/// The profile and host files that one entry names.
std::vector<std::string> filesOf(const ManifestProfile& profile) {
  std::vector<std::string> files;
  if (profile.base && !isBaseName(profile.base->text))
    files.push_back(profile.base->text);
  for (const ManifestText& extension : profile.extensions)
    files.push_back(extension.text);
  for (const ManifestText& restriction : profile.restrictions)
    if (!isBaseName(restriction.text))
      files.push_back(restriction.text);
  return files;
}

class StackLoader {
public:
  StackLoader(const Recipe& recipe, const Machine& machine, Console& console)
      : recipe_(recipe), machine_(machine), diagnostics_(console.diagnostics()),
        here_(recipe.workspace ? recipe.workspace->folder : workingDirectory()) {}

  std::optional<Profile> baseOrFile(const ManifestText& name) const {
    if (isBaseName(name.text))
      return loadBaseOrFile(name.text, {}, diagnostics_);
    return placed(name, loadBaseOrFile(locate(name.text), {recipe_.strict}, diagnostics_,
                                       {name.text, name.span}));
  }

  std::optional<Profile> file(const ManifestText& name) const {
    return placed(name, loadProfileFile(locate(name.text), {recipe_.strict}, diagnostics_,
                                        {name.text, name.span}));
  }

  /// A described host has no copy of this machine's files. They stand to its `cwd` as they do to
  /// the manifest or the working folder here, so that the result is the same in every checkout.
  Path place(const std::string& word) const {
    if (machine_.live)
      return machine_.place(word, here_);
    const std::optional<Path> local = Path::parse(word);
    const bool inside = local && here_.contains(*local);
    return machine_.place(inside ? local->relativeTo(here_) : word, machine_.host->cwd());
  }

private:
  std::string locate(const std::string& written) const {
    return recipe_.workspace ? recipe_.workspace->locate(written) : written;
  }

  std::optional<Profile> placed(const ManifestText& name, std::optional<Profile> profile) const {
    if (profile && !machine_.live) {
      auto moved = std::make_shared<SourceFile>(*profile->file);
      moved->path = place(name.text);
      profile->file = std::move(moved);
    }
    return profile;
  }

  const Recipe& recipe_;
  const Machine& machine_;
  Diagnostics& diagnostics_;
  Path here_;
};

/// A command must not rewrite the rules of any entry, nor what was reviewed or built from them.
template <class Locate>
void guardManifest(const Workspace& workspace, Locate locate, std::vector<Path>& guarded) {
  const Manifest& manifest = workspace.manifest;
  const Path file = locate(manifest.file ? manifest.file->name.substr(workspace.prefix.size())
                                         : std::string(manifestFileName));
  guarded.insert(guarded.end(), {file, locate(std::string(outputFolderName))});
  if (manifest.golden && !locate(manifest.golden->text).contains(file))
    guarded.push_back(locate(manifest.golden->text));
  for (const ManifestProfile& profile : manifest.profiles) {
    for (const std::string& source : filesOf(profile))
      guarded.push_back(locate(source));
    for (const auto& [target, host] : profile.hosts)
      guarded.push_back(locate(host.text));
  }
}

/// A cloned repository is not trusted, so nothing that its manifest allows is taken unasked.
void addDefaultExclusions(const Machine& machine, Console& console, StackSources& sources) {
  const std::optional<std::string> file = nearestManifest(machine.host->cwd());
  if (!file)
    return;
  const Recipe recipe{.workspace = std::make_shared<Workspace>(openWorkspace(file, console))};
  const Workspace& workspace = *recipe.workspace;
  const ManifestProfile* profile =
      findProfile(workspace.manifest, workspace.manifest.defaultProfile);
  if (profile == nullptr)
    return console.diagnostics().report(
        Code::NoDefaultProfile, {},
        *file + " has several profiles and no default, so none of its exclusions apply",
        "pass --profile NAME, or put default = \"NAME\" at its top");

  const StackLoader loader(recipe, machine, console);
  const bool elsewhere = workspace.folder != machine.host->cwd();
  const auto add = [&](std::optional<Profile> loaded) {
    if (loaded)
      sources.defaults.push_back(exclusionsOf(
          std::move(*loaded), elsewhere ? std::optional(workspace.folder) : std::nullopt));
  };
  if (profile->base && profile->base->text != defaultBase)
    add(loader.baseOrFile(*profile->base));
  for (const ManifestText& name : profile->extensions)
    add(loader.file(name));
  for (const ManifestText& name : profile->restrictions)
    add(loader.baseOrFile(name));
  for (const ManifestText& credential : profile->credentials)
    sources.credentials.push_back(loader.place(credential.text));
  if (profile->self)
    sources.self = loader.place(profile->self->text);
}

} // namespace

StackSources loadStack(const Recipe& recipe, const Machine& machine, Console& console) {
  const ManifestProfile& profile = recipe.profile;
  const StackLoader loader(recipe, machine, console);
  StackSources sources{.guarded = recipe.guarded,
                       .fromManifest = recipe.workspace != nullptr,
                       .allowHome = profile.allowHome,
                       .unguarded = profile.unguarded,
                       .relocatable = profile.relocatable};
  if (!recipe.artifact)
    sources.base = loader.baseOrFile(profile.base.value_or(ManifestText{std::string(defaultBase)}));
  if (profile.agent)
    sources.extensions.push_back(
        console.require(loadAgentPreset(*profile.agent, console.diagnostics())));
  for (const ManifestText& name : profile.extensions)
    if (std::optional<Profile> extension = loader.file(name))
      sources.extensions.push_back(std::move(*extension));
  if (!recipe.workspace && !recipe.artifact && !profile.base && machine.live &&
      !profile.relocatable)
    addDefaultExclusions(machine, console, sources);
  sources.oneOffs = fragmentsOf(recipe.oneOffs, machine, console);
  for (const ManifestText& name : profile.restrictions)
    if (std::optional<Profile> restriction = loader.baseOrFile(name))
      sources.restrictions.push_back(std::move(*restriction));
  console.stopOnErrors();

  for (const ManifestText& credential : profile.credentials)
    sources.credentials.push_back(loader.place(credential.text));
  if (profile.self)
    sources.self = loader.place(profile.self->text);
  if (profile.scratch)
    sources.scratch = loader.place(profile.scratch->text);
  if (recipe.workspace)
    guardManifest(
        *recipe.workspace, [&](const std::string& word) { return loader.place(word); },
        sources.guarded);
  // What travels must not depend on where it was built.
  if (machine.live && !profile.relocatable)
    if (const std::optional<Workspace> nearest = workspaceAround(machine.host->cwd());
        nearest && !(recipe.workspace &&
                     recipe.workspace->manifest.file->path == nearest->folder / manifestFileName))
      guardManifest(
          *nearest, [&](const std::string& word) { return machine.place(word, nearest->folder); },
          sources.guarded);
  if (recipe.artifact && machine.live)
    sources.guarded.push_back(loader.place(*recipe.artifact));
  return sources;
}

std::vector<std::string> inputsOf(const Recipe& recipe) {
  std::vector<std::string> inputs = filesOf(recipe.profile);
  if (recipe.host)
    inputs.push_back(recipe.host->text);
  if (recipe.artifact)
    inputs.push_back(*recipe.artifact);
  if (recipe.workspace) {
    for (std::string& input : inputs)
      input = recipe.workspace->locate(input);
    inputs.push_back(recipe.workspace->manifest.file->name);
  }
  return inputs;
}

} // namespace ral
