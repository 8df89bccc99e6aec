#include "tools/ralc/input/machine.h"

#include "frontend/host_description.h"
#include "runtime/posix/live_file_system.h"
#include "tools/ralc/input/remembering_host.h"

namespace ral {
namespace {

const LiveFileSystem liveFiles;

Path liveFolder(const std::string& option, const std::string& word, Console& console) {
  Path folder = realPathOf(word);
  if (liveFiles.status(folder).kind != FileKind::Folder)
    console.fail(Code::Usage, option + " " + word + " is not a folder");
  return folder;
}

Path describedFolder(const std::string& option, const std::string& word, Target target,
                     Console& console) {
  const std::optional<Path> folder = Path::parse(word, target);
  if (!folder)
    console.fail(Code::Usage,
                 option + " " + word + " is not an absolute path on " + std::string(nameOf(target)),
                 "on a described host there is no working folder to start from");
  return *folder;
}

std::unique_ptr<Host> liveHost(const Recipe& recipe, Arch arch, Console& console) {
  Path cwd = recipe.workspace ? recipe.workspace->folder : workingDirectory();
  if (recipe.cwd)
    cwd = liveFolder("--cwd", *recipe.cwd, console);
  std::optional<Path> home;
  if (recipe.home)
    home = realPathOf(*recipe.home);
  if (recipe.launches)
    return std::make_unique<RememberingHost>(liveFiles, arch, std::move(cwd), std::move(home));
  return std::make_unique<LiveHost>(liveFiles, arch, std::move(cwd), std::move(home));
}

HostDescription readDescription(const Recipe& recipe, const ManifestText& name, Console& console) {
  const std::string path = recipe.workspace ? recipe.workspace->locate(name.text) : name.text;
  const auto file = readSourceFile(path, console.diagnostics(), {name.text, name.span});
  HostDescription description =
      console.require(file ? parseHostDescription(file, console.diagnostics()) : std::nullopt);
  if (recipe.target && *recipe.target != description.target) {
    console.diagnostics().report(Code::Usage, name.span,
                                 name.text + " describes a " +
                                     std::string(nameOf(description.target)) + " machine, not a " +
                                     std::string(nameOf(*recipe.target)) + " one");
    throw Stopped();
  }
  return description;
}

} // namespace

Path Machine::place(const std::string& word, const Path& directory) const {
  if (const std::optional<Path> home = host->home(); home && (word + "/").starts_with("~/"))
    return *home / ("." + word.substr(1));
  return Path::parse(word, host->target()).value_or(directory / word);
}

Machine openMachine(const Recipe& recipe, const Policy* built, Console& console) {
  const Target target = recipe.target.value_or(built ? built->target : liveFiles.target());
  const std::optional<Arch> arch = built ? built->arch : recipe.profile.arch;
  if (!recipe.host && !recipe.stockHost && target == liveFiles.target())
    return {liveHost(recipe, arch.value_or(liveArch()), console), true};

  HostDescription description =
      recipe.host ? readDescription(recipe, *recipe.host, console) : stockHostDescription(target);
  description.arch = arch.value_or(description.arch);
  if (built != nullptr && !built->relocatable) {
    description.cwd = built->anchors[Anchor::Cwd];
    description.home = built->anchors[Anchor::Home];
  }
  if (recipe.cwd)
    description.cwd = describedFolder("--cwd", *recipe.cwd, description.target, console);
  if (recipe.home)
    description.home = describedFolder("--home", *recipe.home, description.target, console);
  return {std::make_unique<DescribedHost>(std::move(description))};
}

Path realPathOf(const std::string& word) {
  return Resolver(liveFiles).resolve(workingDirectory(), word).real;
}

} // namespace ral
