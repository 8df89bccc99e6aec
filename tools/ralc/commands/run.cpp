#include "tools/ralc/agent_command.h"
#include "tools/ralc/commands/commands.h"
#include "tools/ralc/compilation.h"
#include "tools/ralc/launcher.h"

#include "runtime/posix/live_file_system.h"

namespace ral {
namespace {

std::vector<std::string> launchOptions(const RunOptions& options) {
  std::vector<std::string> arguments;
  if (options.engine)
    arguments.push_back("--engine=" + *options.engine);
  if (options.chdir)
    arguments.push_back("--chdir=" + *options.chdir);
  if (options.state)
    arguments.push_back("--state=" + *options.state);
  if (options.name)
    arguments.push_back("--name=" + *options.name);
  if (options.report)
    arguments.push_back("--report=" + *options.report);
  for (const std::string& fd : options.keptFds)
    arguments.push_back("--keep-fd=" + fd);
  if (options.masksOnly)
    arguments.emplace_back("--masks-only");
  if (options.draft)
    arguments.emplace_back("--draft");
  if (options.detach)
    arguments.emplace_back("--detach");
  return arguments;
}

Artifact compileForLaunch(Recipe recipe, Console& console) {
  // Whoever can rewrite the compiler writes the rules of the next launch.
  recipe.guarded.push_back(compilerPath());
  recipe.launches = true;
  Compilation compilation = compileStack(recipe, console);
  guardHome(compilation, console);
  std::string plan = planOf(compilation, console);
  return {std::move(compilation.projection), std::move(plan)};
}

} // namespace

Status execute(const RunOptions& options, Console& console) {
  if (options.commandLine && !options.command.empty())
    console.fail(Code::Usage, "give either -c STRING or -- CMD");
  PolicyOptions policy = options.policy;
  const Target here = LiveFileSystem().target();
  if (policy.target.value_or(here) != here)
    console.fail(Code::Usage,
                 "this machine cannot run a command for " + std::string(nameOf(*policy.target)));
  policy.target = here;
  const Recipe recipe = chooseRecipe(policy, console);
  std::vector<std::string> command = options.command;
  if (command.empty() && !options.commandLine && !recipe.profile.agent)
    console.fail(Code::Usage, "there is no command to run", "ralc run POLICY -- CMD...");

  std::vector<std::string> arguments = launchOptions(options);
  Descriptor artifact;
  if (recipe.artifact && !narrowsArtifact(recipe)) {
    if (policy.host || policy.home || policy.scratch || policy.arch)
      console.fail(Code::Usage, "--host, --home, --scratch and --arch cannot change an artifact");
    if (recipe.cwd)
      arguments.push_back("--cwd=" + *recipe.cwd);
    arguments.push_back((recipe.artifact->starts_with('-') ? "./" : "") + *recipe.artifact);
  } else {
    const Artifact compiled = compileForLaunch(recipe, console);
    if (recipe.profile.agent && !options.commandLine)
      command = commandUnderPreset(*recipe.profile.agent, std::move(command),
                                   compiled.projection.policy, console);
    artifact = inheritableFile(encodeArtifact(compiled));
    arguments.push_back("--artifact-fd=" + std::to_string(artifact.get()));
  }
  arguments.push_back(options.commandLine ? "-c=" + *options.commandLine : "--");
  arguments.insert(arguments.end(), command.begin(), command.end());
  console.flushDiagnostics();
  becomeLauncher(std::move(arguments));
}

} // namespace ral
