#include "runtime/macos/launch.h"

#include "ir/base/text.h"
#include "ir/base/wire.h"
#include "lowering/binding/admission.h"
#include "lowering/binding/environment.h"
#include "lowering/macos/plan/environment.h"
#include "lowering/macos/plan/profile.h"
#include "runtime/macos/attendant.h"
#include "runtime/macos/fold.h"
#include "runtime/macos/own_home.h"
#include "runtime/macos/processes.h"
#include "runtime/macos/seatbelt.h"
#include "runtime/posix/live_file_system.h"
#include "runtime/posix/own_program.h"
#include "runtime/posix/passed_descriptors.h"
#include "runtime/posix/write_marks.h"

#include <cerrno>
#include <climits>
#include <crt_externs.h>
#include <cstdlib>
#include <cstring>
#include <sys/resource.h>
#include <utility>

namespace ral::macos {
namespace {

std::string readArtifact(const LaunchOptions& options) {
  const Descriptor file(options.artifactFd ? *options.artifactFd
                                           : open(options.artifact.c_str(), O_RDONLY | O_CLOEXEC));
  return readAll(check(file.get(), "open", options.artifact), options.artifact);
}

/// Seatbelt checks even `fstat` by path, so a redirected stream needs a rule.
Surroundings surroundingsOf(const Program& program) {
  Surroundings here;
  for (const Link& link : program.links)
    here.examined.push_back(link.at);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    char text[PATH_MAX];
    if (fcntl(stream, F_GETPATH, text) == 0)
      if (const std::optional<Path> path = Path::parse(text))
        (isatty(stream) ? here.terminals : here.examined).push_back(*path);
  }
  return here;
}

/// Or the launcher's own descriptors would take their numbers.
void occupyClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      check(open("/dev/null", O_RDWR | O_CLOEXEC), "open", "/dev/null");
}

/// An open descriptor stays usable whatever the profile says.
void withholdDescriptors(const FileSystem& files, const std::vector<int>& passed) {
  const std::optional<std::vector<FolderEntry>> open = files.list(Path() / "dev/fd");
  if (!open)
    failSystem("list", "/dev/fd");
  for (const FolderEntry& entry : *open)
    if (const int fd = std::stoi(entry.name);
        fd > STDERR_FILENO && std::ranges::count(passed, fd) == 0)
      fcntl(fd, F_SETFD, FD_CLOEXEC); // Fails only for the listing's own, which is closed.
}

/// Returns the gateway's URL, or nothing where there is none.
std::string confine(const Admission& admission, const LaunchOptions& options,
                    const LaunchSite& site, std::string_view artifact) {
  const Policy& policy = admission.bound.policy();
  checkFrozenPaths(admission.bound);
  markWrittenPlaces(admission.bound);
  withholdDescriptors(site.files, passedDescriptors(options.keptFds, options.command));
  const rlimit noCore{};
  check(setrlimit(RLIMIT_CORE, &noCore), "disable core dumps");

  Surroundings here = surroundingsOf(admission.program);
  std::optional<ProxyProcess> gateway;
  if (policy.field<NetField>().needsGateway())
    here.gatewayPort = gateway.emplace(*site.launcher, artifact).port();
  if (needsAttendant(policy))
    here.mark = newMark();
  const std::string profile =
      profileOf(fromWire<Plan>(admission.plan), admission.bound, foldName, here);
  if (!here.mark.empty())
    attend(policy, [&] { return processesMarked(here.mark); }, gateway);

  enterProfile(profile);
  if (!here.mark.empty() && !isMarked(getpid(), here.mark))
    throw Error("this macOS does not tell which processes are in a sandbox, so it cannot hold a "
                "time limit or a list of hosts");
  return gateway ? gateway->url() : "";
}

} // namespace

void launch(const LaunchOptions& options) {
  occupyClosedStreams();
  const LiveFileSystem files;
  const Path directory = workingDirectory();
  const LaunchSite site{files, foldName, directory, ownProgram()};
  const std::string artifact = readArtifact(options);
  Admission admission = admitLaunch(options, artifact, site);
  const OwnHome home = adoptOwnHome(admission.bound, namedState(options, site));
  if (options.chdir) {
    check(chdir(admission.directory.c_str()), "enter", *options.chdir);
    check(setenv("PWD", admission.directory.c_str(), 1), "set PWD");
  }
  const std::string proxy =
      admission.bound.policy().confines() ? confine(admission, options, site, artifact) : "";

  std::vector<std::string> command = admission.command;
  std::vector<char*> arguments = pointersInto(command);
  char**& own = *_NSGetEnviron();
  std::vector<std::string> entries =
      environmentOf(admission.bound, entriesOf(own), home.variables, proxy);
  home.handOver();
  std::vector<char*> environment = pointersInto(entries);
  char** const callers = std::exchange(own, environment.data()); // There is no `execvpe`.
  // Seatbelt judges the file that this reaches, should a link have changed since it was admitted.
  execvp(admission.program.spelling.c_str(), arguments.data());
  const int cause = errno;
  own = callers;
  throw Error("cannot run " + printable(command.front()) + ": " + std::strerror(cause),
              cause == ENOENT ? Failure::NotFound : Failure::Refused);
}

} // namespace ral::macos
