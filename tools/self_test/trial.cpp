#include "tools/self_test/trial.h"

#include "tools/self_test/artifacts.h"
#include "tools/self_test/probe.h"

namespace ral::self_test {
namespace {

using enum Verdict::Kind;

std::optional<Words> commandOf(const Check& check, const World& world) {
  Words command = check.words;
  if (check.expect == Expect::ToolWorks) {
    const std::optional<fs::path> tool = world.findProgram(command.front());
    if (!tool)
      return std::nullopt;
    command.front() = textOf(*tool);
    return command;
  }
  const std::string name = check.expect == Expect::NeverStarts ? "vetoed" : "probe";
  command.insert(command.begin(),
                 {textOf(world.project() / "bin" / (name + programSuffix)), probeOption});
  return command;
}

bool isAsExpected(Expect expect, const Outcome& outcome) {
  const bool limited = outcome.says(startedLine) && outcome.says("reached the limit");
  switch (expect) {
  case Expect::Works:
    return outcome.status == 0 && outcome.says(doneLine);
  case Expect::Refused:
    return outcome.status != 0 && (outcome.says(refusedLine) || limited);
  case Expect::NeverStarts:
    return outcome.status == 126 && !outcome.says(startedLine);
  case Expect::TimesOut:
    return outcome.status == 124 && limited && !outcome.says(doneLine);
  case Expect::ToolWorks:
    return outcome.status == 0;
  }
  return false;
}

/// The launcher has kept its word by starting nothing, and the check says nothing of this machine.
std::optional<std::string> excuseFor(const Check& check, const Outcome& outcome) {
  if (outcome.status == 125 && outcome.says("cannot hold the limit"))
    return "this machine cannot hold the limit, and the launcher refuses; see --doctor";
  if (outcome.status == 125 && outcome.says("the landlock engine cannot hold a list"))
    return "this engine cannot hold a list of hosts, and the launcher refuses";
  // The system's own shell is where every stock host has it.
  const bool mayBeElsewhere = check.expect == Expect::ToolWorks && check.words.front() != "sh" &&
                              check.words.front() != "cmd";
  if (mayBeElsewhere && outcome.status == 126 && outcome.says("refused run"))
    return "it is installed where a policy for the stock host allows nothing";
  return std::nullopt;
}

} // namespace

Verdict tryCheck(const Check& check, const World& world, const Words& launcher) {
  const std::string_view artifact = artifactOf(check.policy);
  if (artifact.empty())
    return {Skipped, "the compiler refuses this for " + std::string(nameOf(thisSystem))};
  if (check.policy == "ports" && world.server(true).port() == 0)
    return {Skipped, "port " + std::to_string(World::listedPort) + " is taken"};
  const std::optional<Words> command = commandOf(check, world);
  if (!command)
    return {Skipped, "it is not installed"};

  world.reset();
  if (check.expect != Expect::Works && check.expect != Expect::TimesOut) {
    if (world.run(*command).status != 0)
      return {Skipped, "it fails unconfined too"};
    world.reset();
  }

  const fs::path file =
      check.artifactAt.empty() ? world.root() / "policy.ralx" : world.project() / check.artifactAt;
  writeFile(file, artifact);
  Words line = launcher;
  line.insert(line.end(), {"--cwd", ".", textOf(file), "--"});
  line.insert(line.end(), command->begin(), command->end());
  const Outcome outcome = world.run(line);

  if (const std::optional<std::string> excuse = excuseFor(check, outcome))
    return {Skipped, *excuse};
  if (!isAsExpected(check.expect, outcome))
    return {Failed, "exit status " + std::to_string(outcome.status) + '\n' + outcome.output};
  if (check.evidence && !check.evidence(world))
    return {Failed, "the host saw otherwise\n" + outcome.output};
  return {};
}

} // namespace ral::self_test
