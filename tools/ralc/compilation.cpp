#include "tools/ralc/compilation.h"

#include "ir/policy/anchors.h"
#include "lowering/binding/hidden_state.h"
#include "lowering/binding/relocation.h"
#include "lowering/linux/lowering.h"
#include "lowering/macos/lowering.h"
#include "lowering/windows/lowering.h"
#include "runtime/posix/live_file_system.h"
#include "tools/ralc/input/artifact_file.h"
#include "tools/ralc/input/stack.h"
#include "tools/ralc/launcher.h"

namespace ral {
namespace {

Projection relocated(Projection projection, const Host& host) {
  if (!projection.policy.relocatable)
    return projection;
  Resolver resolver(host);
  return relocate(std::move(projection), host.cwd(), resolver, foldOf(host.target()));
}

Compilation prepare(const Recipe& recipe, const Policy* built, Console& console) {
  Compilation compilation{openMachine(recipe, built, console)};
  const Target target = compilation.host().target();
  if (built != nullptr &&
      (built->target != target || built->arch != recipe.profile.arch.value_or(built->arch)))
    console.fail(Code::Usage, "the artifact was built for " + std::string(nameOf(built->target)) +
                                  " on " + std::string(nameOf(built->arch)));
  const bool standsHere = compilation.machine.live && !recipe.cwd;
  compilation.directory = standsHere ? workingDirectory() : compilation.host().cwd();
  if (compilation.machine.live)
    compilation.ownFiles = {launcherPath(),
                            recipe.artifact ? realPathOf(*recipe.artifact) : compilerPath()};
  return compilation;
}

} // namespace

const Lowering& loweringFor(Target target) {
  if (target == Target::Linux)
    return linuxLowering();
  return target == Target::MacOS ? macosLowering() : windowsLowering();
}

BoundPolicy Compilation::bind() const {
  return {relocated(projection, host()), host(), foldOf(policy().target), ownFiles};
}

BoundPolicy Compilation::bindForQuestions() const {
  Projection placed = relocated(projection, host());
  if (machine.live)
    hideState(placed, host(), std::nullopt);
  return {std::move(placed), host(), foldOf(policy().target), ownFiles};
}

Compilation compileStack(const Recipe& recipe, Console& console) {
  std::optional<Artifact> built;
  if (recipe.artifact)
    built = readArtifact(*recipe.artifact, console);
  Compilation compilation = prepare(recipe, built ? &built->projection.policy : nullptr, console);
  if (built && !narrowsArtifact(recipe)) {
    compilation.projection = std::move(built->projection);
    compilation.plan = std::move(built->plan);
    return compilation;
  }

  StackSources sources = loadStack(recipe, compilation.machine, console);
  if (built) {
    // Never implicitly: a shell that has wandered into an excluded folder would move the exclusion.
    if (built->projection.policy.relocatable && !recipe.cwd && compilation.machine.live)
      console.fail(Code::Usage, "narrowing a relocatable artifact needs --cwd");
    sources.parent = relocated(std::move(built->projection), compilation.host()).policy;
  }
  compilation.projection =
      console.require(project(sources, compilation.host(), console.diagnostics()));
  return compilation;
}

const std::string& planOf(Compilation& compilation, Console& console) {
  if (!compilation.plan)
    compilation.plan = console.require(compilation.lowering().lower(
        compilation.projection, compilation.host(), console.diagnostics()));
  return *compilation.plan;
}

bool narrowsArtifact(const Recipe& recipe) {
  const ManifestProfile& profile = recipe.profile;
  return !profile.restrictions.empty() || !profile.credentials.empty() || profile.self;
}

void guardHome(const Compilation& compilation, Console& console) {
  const Policy& policy = compilation.policy();
  if (!policy.allowHome && exposesHome(policy))
    console.fail(Code::HomeExposed,
                 "`cwd is " + policy.anchors[Anchor::Cwd].native(policy.target) +
                     ", so this policy would grant every key and dotfile in the home folder",
                 "run it from a project's folder, or pass --allow-home");
}

} // namespace ral
