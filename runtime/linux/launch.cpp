#include "runtime/linux/launch.h"

#include "runtime/linux/inside/execution.h"
#include "runtime/linux/outside/detach.h"
#include "runtime/linux/outside/own_files.h"
#include "runtime/linux/outside/session.h"
#include "runtime/linux/system/calls.h"
#include "runtime/portable/command.h"
#include "runtime/portable/text.h"
#include "runtime/posix/live_file_system.h"

#include <csignal>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

/// Fills a closed stream with something that `exec` closes again, so that no file of the launcher's
/// takes its number. Returns whether one of them is a folder.
bool secureStreams() {
  bool folder = false;
  for (int stream = 0; stream < 3; ++stream) {
    const unsigned mode = identityAt(stream).mode;
    folder |= S_ISDIR(mode);
    if (mode == 0 && fcntl(stream, F_GETFD) < 0)
      check(open("/dev/null", O_RDONLY | O_CLOEXEC), "open", "/dev/null");
  }
  return folder;
}

Artifact readArtifact(const LaunchOptions& options, const Path& directory,
                      const FileSystem& files) {
  const Descriptor file(
      options.artifactFd
          ? *options.artifactFd
          : check(open(options.artifact.c_str(), O_RDONLY | O_CLOEXEC), "open", options.artifact));
  if (options.artifactFd)
    lseek(file.get(), 0, SEEK_SET);
  Artifact artifact =
      openArtifact(readAll(file.get(), options.artifact), options, directory, files);
  if (const Arch arch = artifact.projection.policy.arch; arch != liveArch())
    throw Error("the artifact was built for " + std::string(nameOf(arch)) +
                "; build it with --arch " + std::string(nameOf(liveArch())));
  return artifact;
}

/// An artifact bound to this machine, and the folder in which its command starts.
class Launch {
public:
  explicit Launch(const LaunchOptions& options)
      : options_(options), streamIsFolder_(secureStreams()), origin_(workingDirectory()),
        artifact_(readArtifact(options, origin_, files_)),
        plan_(fromWire<LinuxPlan>(artifact_.plan)),
        bound_(std::move(artifact_.projection), files_, nullptr,
               ownFiles(options.artifact, origin_,
                        Path::parse(readLinkAt(AT_FDCWD, "/proc/self/exe")))) {
    const Resolution start = bound_.resolver().resolve(origin_, options.chdir.value_or("."));
    if (options.chdir && start.status.kind != FileKind::Folder)
      throw Error("--chdir '" + printable(*options.chdir) + "' is not a folder");
    request_.directory = sandbox_.command.directory = start.real;
    request_.links = start.links;
    checkStartingFolder(bound_, start.real);
    if (streamIsFolder_ && bound_.policy().confines())
      throw Error("a standard stream is a folder, which would lead out of the sandbox");
  }

  [[noreturn]] void execute() {
    if (options_.report)
      report_.emplace(bound_, *options_.report, origin_);
    admitCommand();
    sandbox_.command.environment = confinedEnvironment(environ, bound_, bound_.resolver());
    if (options_.chdir)
      for (std::string& entry : sandbox_.command.environment)
        if (entry.starts_with("PWD="))
          entry = "PWD=" + request_.directory.text();
    if (options_.detach)
      detachment_.emplace();
    try {
      if (bound_.policy().confines())
        supervise();
      becomeCommand();
    } catch (const Error& error) {
      if (detachment_ && detachment_->fail(error))
        _exit(error.exitStatus());
      throw;
    }
  }

  [[noreturn]] void serve(int spawnRequests, int recheckRequests) {
    if (!options_.command.empty())
      admitCommand();
    sandbox_.task = Task::Serve;
    sandbox_.spawnRequests = spawnRequests;
    sandbox_.recheckRequests = recheckRequests;
    supervise();
  }

  [[noreturn]] void probe() {
    sandbox_.task = Task::Probe;
    const std::string requests = readAll(STDIN_FILENO, "the requests");
    for (const std::string_view request : split(requests, '\0'))
      sandbox_.command.arguments.push_back(probeFor(request));
    supervise();
  }

private:
  void admitCommand() {
    const std::string& word = options_.command.front();
    try {
      const Program program = admitProgram(bound_, word, request_.directory);
      request_.links.insert(request_.links.end(), program.links.begin(), program.links.end());
      sandbox_.command.spelling = program.spelling;
      sandbox_.command.real = program.real;
      sandbox_.command.arguments = options_.command;
    } catch (const Error&) {
      reportRefusedCommand(word);
      throw;
    }
  }

  /// A file gets it too, so that `ralc suggest` can mend the very first refusal.
  void reportRefusedCommand(const std::string& word) {
    if (!report_ || options_.report == "-")
      return;
    Resolver& resolver = bound_.resolver();
    const std::optional<Resolution> found = word.find('/') == std::string::npos
                                                ? resolver.findProgram(word)
                                                : resolver.resolve(request_.directory, word);
    if (found)
      report_->consider({Attempt::Kind::Run, found->real.text(), 0, "ralrun"});
    report_->write(options_.command);
  }

  /// The form that `answerProbes` takes. Only what this user could do outside says anything.
  std::string probeFor(std::string_view request) const {
    const std::size_t space = request.find(' ');
    const std::optional<Path> path = Path::parse(request.substr(space + 1));
    if (!path)
      return {};
    const std::string_view operation = request.substr(0, space);
    const FileKind kind = files_.status(*path).kind;
    const auto isPrivate = [&](const char* tree) { return (Path() / tree).contains(*path); };
    if (isPrivate("proc") || isPrivate("dev") || path->text() == "/tmp")
      return {};
    if (operation == "write" && (kind == FileKind::File || kind == FileKind::Folder))
      return access(path->c_str(), W_OK) == 0 ? 'w' + path->text() : "";
    const bool reads = operation == "read";
    if (kind != FileKind::File || access(path->c_str(), reads ? R_OK : X_OK) != 0)
      return {};
    return (reads ? 'r' : 'x') + path->text();
  }

  /// A policy that restricts nothing needs nothing from the kernel.
  [[noreturn]] void becomeCommand() {
    if (report_)
      report_->write(options_.command);
    Execution execution(sandbox_.command, {});
    execution.attempt();
    throw execution.failure();
  }

  [[noreturn]] void supervise() {
    sandbox_.signals = SignalState::takeOver();
    std::optional<Session> session(std::in_place, bound_, plan_, std::move(sandbox_),
                                   std::move(request_), report_ ? &*report_ : nullptr);
    session->start(options_.engine);
    if (detachment_)
      detachment_->announce();
    int status = 0;
    try {
      status = session->wait();
    } catch (const Error&) {
      session.reset();
      writeReport();
      throw;
    }
    // The script that started the launcher should hear of a Ctrl-C that only the command got.
    const bool interrupted = session->hadTerminal() && WIFSIGNALED(status) &&
                             (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGQUIT);
    session.reset();
    writeReport();
    exitLike(status, interrupted);
  }

  void writeReport() const {
    if (report_)
      report_->write(options_.command);
  }

  const LaunchOptions& options_;
  LiveFileSystem files_;
  bool streamIsFolder_;
  Path origin_;
  Artifact artifact_;
  LinuxPlan plan_;
  BoundPolicy bound_;
  LayoutRequest request_;
  Sandbox sandbox_;
  std::optional<Report> report_;
  std::optional<Detachment> detachment_;
};

} // namespace

void launch(const LaunchOptions& options) {
  Launch(options).execute();
}

void serve(const LaunchOptions& options, int spawnRequests, int recheckRequests) {
  Launch(options).serve(spawnRequests, recheckRequests);
}

void probe(const LaunchOptions& options) {
  Launch(options).probe();
}

} // namespace ral
