#include "runtime/windows/launch.h"

#include "ir/base/text.h"
#include "ir/base/wire.h"
#include "lowering/binding/admission.h"
#include "lowering/binding/environment.h"
#include "lowering/binding/own_home.h"
#include "lowering/windows/plan/command_line.h"
#include "lowering/windows/plan/stamping.h"
#include "runtime/windows/held_object.h"
#include "runtime/windows/live_file_system.h"
#include "runtime/windows/live_machine.h"
#include "runtime/windows/own_home.h"
#include "runtime/windows/preparation.h"
#include "runtime/windows/process.h"

namespace ral::windows {
namespace {

std::string readArtifact(const LaunchOptions& options, const LaunchSite& site) {
  if (options.artifactFd)
    throw Error("--artifact-fd does not work on Windows");
  const Path path = Resolver(site.files).resolve(site.directory, options.artifact).real;
  const Handle file = openFile(path, GENERIC_READ);
  if (const DWORD code = GetLastError(); !file)
    fail("open " + shown(path), code);
  return readAll(file.get(), path);
}

/// Nothing where the command has the launcher's own.
std::optional<std::vector<std::string>> environmentOf(const Policy& policy, const OwnHome& home) {
  if (policy.field<EnvField>() == EnvField() && home.variables().empty())
    return std::nullopt;
  const std::vector<std::string> own = ownEnvironment();
  std::vector<std::string> entries =
      commandEnvironment(policy, std::vector<std::string_view>(own.begin(), own.end())).entries;
  applySettings(entries, home.variables(), Target::Windows);
  if (needsContainer(policy))
    keepContainerVariables(entries, own);
  return entries;
}

int statusOf(const Ending& ending, const Policy& policy) {
  if (!ending.reached)
    return ending.status;
  const auto limits = policy.field<LimitsField>();
  print(STD_ERROR_HANDLE, "ralrun: reached the limit " + limits.spell(*ending.reached) + " (" +
                              printable(policy.cite(limits[*ending.reached]->origin)) + ")\n");
  return ending.reached == Resource::Time ? 124 : 137;
}

Checkup attempt(std::string name, void (*trial)()) {
  try {
    trial();
    return {std::move(name), true};
  } catch (const Error& error) {
    return {std::move(name), false, error.what()};
  }
}

} // namespace

int launch(const LaunchOptions& options) {
  if (!options.keptFds.empty())
    throw Error("--keep-fd does not work on Windows");
  const LiveFileSystem files;
  const LaunchSite site{files, foldName, workingDirectory(), launcherPath()};
  Admission admission = admitLaunch(options, readArtifact(options, site), site);
  OwnHome home(admission.bound, namedState(options, site));
  const Policy& policy = admission.bound.policy();
  const auto plan = fromWire<Plan>(admission.plan);

  ProcessRequest request{.image = admission.program.real,
                         .commandLine = commandLine(admission.program, options.command),
                         .directory = admission.directory,
                         .environment = environmentOf(policy, home)};
  if (policy.confines())
    request.job = jobLimitsOf(plan, policy);
  std::vector<Handle> pins;
  if (needsContainer(policy)) {
    requireAppContainers();
    const Container container = containerOf(plan, admission.bound, foldName, systemSha256);
    for (const Path& path : pinsOf(container.carving))
      pins.push_back(pin(path));
    LiveMachine machine;
    request.container = prepare(container, admission.bound, request.image, machine, systemSha256);
    home.serve(container.name);
  }
  return statusOf(runProcess(request), policy);
}

int doctor(bool json) {
  std::vector<Checkup> checkups{
      attempt("AppContainers", requireAppContainers),
      attempt("a job with limits", [] { const Job job({1, 1 << 30, 1, true}); })};
  const bool usable = std::ranges::all_of(checkups, &Checkup::works);
  std::ranges::move(checkPreparation(false), std::back_inserter(checkups));
  print(STD_OUTPUT_HANDLE, diagnosisOf(checkups, usable, json));
  return usable ? 0 : 1;
}

int prepareMachine() {
  const std::vector<Checkup> checkups = checkPreparation(true);
  const bool done = std::ranges::all_of(checkups, &Checkup::works);
  print(STD_OUTPUT_HANDLE, diagnosisOf(checkups, done, false));
  return done ? 0 : 1;
}

int selfTest(const std::vector<std::string>& options) {
  const Path launcher = launcherPath();
  const Path image = launcher.parent() / "ralrun-self-test.exe";
  const Program program{.real = image, .spelling = image.native(Target::Windows)};
  std::vector<std::string> words{program.spelling, "--launcher", launcher.native(Target::Windows)};
  words.insert(words.end(), options.begin(), options.end());
  return runProcess({image, commandLine(program, words), workingDirectory()}).status;
}

void removeAllStamps() {
  LiveMachine machine;
  std::string causes;
  for (const std::string& cause : removeStamps(machine, systemSha256))
    causes += "\n  " + cause;
  if (!causes.empty())
    throw Error("some stamps remain:" + causes);
}

} // namespace ral::windows
