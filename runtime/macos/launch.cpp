#include "runtime/macos/launch.h"

#include "ir/base/text.h"
#include "ir/base/wire.h"
#include "lowering/binding/admission.h"
#include "lowering/binding/environment.h"
#include "lowering/macos/plan/profile.h"
#include "runtime/macos/fold.h"
#include "runtime/macos/own_home.h"
#include "runtime/posix/descriptor.h"
#include "runtime/posix/live_file_system.h"
#include "runtime/posix/passed_descriptors.h"
#include "runtime/posix/write_marks.h"

#include <cerrno>
#include <climits>
#include <crt_externs.h>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <sys/resource.h>
#include <unistd.h>
#include <utility>

// In libSystem, but in no public header.
extern "C" int sandbox_init_with_parameters(const char* profile, std::uint64_t flags,
                                            const char* const parameters[], char** error);

namespace ral::macos {
namespace {

std::string readArtifact(const LaunchOptions& options) {
  const Descriptor file(options.artifactFd ? *options.artifactFd
                                           : open(options.artifact.c_str(), O_RDONLY | O_CLOEXEC));
  return readAll(check(file.get(), "open", options.artifact), options.artifact);
}

Path ownPath(const FileSystem& files, const Path& directory) {
  char text[PATH_MAX];
  std::uint32_t size = sizeof text;
  if (_NSGetExecutablePath(text, &size) != 0)
    throw Error("cannot find the launcher's own file");
  return Resolver(files).resolve(directory, text).real;
}

/// Seatbelt checks even `fstat` by path, so a redirected stream needs a rule.
std::vector<Path> examinedPaths(const Program& program) {
  std::vector<Path> paths;
  paths.reserve(program.links.size() + 3);
  for (const Link& link : program.links)
    paths.push_back(link.at);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    char text[PATH_MAX];
    if (fcntl(stream, F_GETPATH, text) == 0)
      if (const std::optional<Path> path = Path::parse(text))
        paths.push_back(*path);
  }
  return paths;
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

void pointTempdirAtScratch(const BoundPolicy& bound) {
  const Anchors& anchors = bound.policy().anchors;
  if (!bound.judge().permits(Operation::Write, anchors[Anchor::Tempdir]) &&
      bound.judge().permits(Operation::Write, anchors[Anchor::Scratch]))
    check(setenv("TMPDIR", anchors[Anchor::Scratch].c_str(), 1), "set TMPDIR");
}

void confine(const Admission& admission, const FileSystem& files, const std::vector<int>& passed) {
  checkFrozenPaths(admission.bound);
  markWrittenPlaces(admission.bound);
  const std::string profile = profileOf(fromWire<Plan>(admission.plan), admission.bound, foldName,
                                        examinedPaths(admission.program));
  withholdDescriptors(files, passed);
  pointTempdirAtScratch(admission.bound);
  const rlimit noCore{};
  check(setrlimit(RLIMIT_CORE, &noCore), "disable core dumps");

  const char* const parameters[] = {nullptr};
  char* cause = nullptr;
  if (sandbox_init_with_parameters(profile.c_str(), 0, parameters, &cause) != 0)
    throw Error(
        "cannot enter the Seatbelt profile: " + printable(cause ? cause : "no cause given") +
        " (a process that is already sandboxed cannot enter another)");
}

/// They point into `words`.
std::vector<char*> pointersInto(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

} // namespace

void launch(const LaunchOptions& options) {
  const LiveFileSystem files;
  const Path directory = workingDirectory();
  const LaunchSite site{files, foldName, directory, ownPath(files, directory)};
  Admission admission = admitLaunch(options, readArtifact(options), site);
  const OwnHome home = adoptOwnHome(admission.bound, namedState(options, site));
  if (options.chdir) {
    check(chdir(admission.directory.c_str()), "enter", *options.chdir);
    check(setenv("PWD", admission.directory.c_str(), 1), "set PWD");
  }
  if (admission.bound.policy().confines())
    confine(admission, files, passedDescriptors(options.keptFds, options.command));

  std::vector<std::string> command = admission.command;
  std::vector<char*> arguments = pointersInto(command);
  char**& own = *_NSGetEnviron();
  std::vector<std::string> entries =
      commandEnvironment(admission.bound.policy(), entriesOf(own)).entries;
  home.handOver(entries);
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
