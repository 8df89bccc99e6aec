#include "runtime/windows/launch.h"

#include "ir/base/wire.h"
#include "lowering/binding/admission.h"
#include "lowering/binding/environment.h"
#include "lowering/binding/own_home.h"
#include "lowering/windows/plan/command_line.h"
#include "lowering/windows/plan/stamping.h"
#include "runtime/windows/live_file_system.h"
#include "runtime/windows/live_machine.h"
#include "runtime/windows/own_home.h"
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

Identity prepareContainer(const Plan& plan, const BoundPolicy& bound) {
  requireAppContainers();
  const Container container = containerOf(plan, bound, foldName, systemSha256);
  LiveMachine machine;
  return prepare(container, bound, machine, systemSha256);
}

} // namespace

int launch(const LaunchOptions& options) {
  if (!options.keptFds.empty())
    throw Error("--keep-fd does not work on Windows");
  const LiveFileSystem files;
  const LaunchSite site{files, foldName, workingDirectory(), launcherPath()};
  Admission admission = admitLaunch(options, readArtifact(options, site), site);
  const std::vector<std::string> home = adoptOwnHome(admission.bound, namedState(options, site));
  const Policy& policy = admission.bound.policy();
  const auto plan = fromWire<Plan>(admission.plan);

  ProcessRequest request{.image = admission.program.real,
                         .commandLine = commandLine(admission.program, options.command),
                         .directory = admission.directory,
                         .inJob = policy.confines()};
  if (policy.field<EnvField>() != EnvField() || !home.empty()) {
    const std::vector<std::string> own = ownEnvironment();
    request.environment =
        commandEnvironment(policy, std::vector<std::string_view>(own.begin(), own.end())).entries;
    applySettings(*request.environment, home, Target::Windows);
  }
  if (needsContainer(policy)) {
    request.container = prepareContainer(plan, admission.bound);
    request.processLimit = plan.processLimit;
  }
  return runProcess(request);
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
