#include "runtime/linux/launch.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"
#include "runtime/linux/inside/execution.h"
#include "runtime/linux/named/client.h"
#include "runtime/linux/outside/detach.h"
#include "runtime/linux/outside/session.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/live_file_system.h"
#include "runtime/posix/passed_descriptors.h"

#include <csignal>
#include <memory>
#include <sys/auxv.h>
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

void checkStreams(bool streamIsFolder, const Policy& policy) {
  if (streamIsFolder && policy.confines())
    throw Error("a standard stream is a folder, which would lead out of the sandbox");
}

std::string artifactBytes(const LaunchOptions& options) {
  const Descriptor file(
      options.artifactFd
          ? *options.artifactFd
          : check(open(options.artifact.c_str(), O_RDONLY | O_CLOEXEC), "open", options.artifact));
  if (options.artifactFd)
    lseek(file.get(), 0, SEEK_SET);
  return readAll(file.get(), options.artifact);
}

/// A draft keeps the very bytes.
struct ReadArtifact : Artifact {
  std::string bytes;
};

ReadArtifact readArtifact(const LaunchOptions& options) {
  const bool streamIsFolder = secureStreams();
  std::string bytes = artifactBytes(options);
  Artifact artifact =
      openArtifact(bytes, options, options.cwd ? workingDirectory() : Path(), LiveFileSystem());
  if (const Arch arch = artifact.projection.policy.arch; arch != liveArch())
    throw Error("the artifact was built for " + std::string(nameOf(arch)) +
                "; build it with --arch " + std::string(nameOf(liveArch())));
  checkStreams(streamIsFolder, artifact.projection.policy);
  return {std::move(artifact), std::move(bytes)};
}

/// The filter answers a 32-bit call with `SIGSYS`, which a shell passes on as an exit status.
void explainBadCall(int status) {
  if (WIFSIGNALED(status) ? WTERMSIG(status) == SIGSYS : WEXITSTATUS(status) == 128 + SIGSYS)
    writeAll(STDERR_FILENO, "ralrun: bad system call: 32-bit programs end this way, because the "
                            "sandbox can check only 64-bit calls\n");
}

LaunchSite liveSite(const FileSystem& files, const Path& directory) {
  const auto* startedAs = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return {files, nullptr, directory, Path::parse(readLinkAt(AT_FDCWD, "/proc/self/exe")),
          startedAs ? startedAs : ""};
}

/// The sandbox is begun first, so that the kernel makes its namespaces while the policy is bound.
class Launch {
public:
  Launch(const LaunchOptions& options, ReadArtifact artifact, Task task,
         std::vector<int> passed = {}, int spawnRequests = -1, int recheckRequests = -1)
      : options_(options), plan_(fromWire<LinuxPlan>(artifact.plan)),
        session_(task != Task::Execute || artifact.projection.policy.confines()
                     ? std::make_unique<Session>(artifact.projection, plan_, options.engine,
                                                 std::move(passed), spawnRequests, recheckRequests)
                     : nullptr),
        draft_(options.draft ? std::make_unique<Draft>(artifact.projection.policy, options.engine)
                             : nullptr),
        origin_(workingDirectory()),
        bound_(bindPolicy(std::move(artifact.projection), options,
                          liveSite(draft_ ? *draft_ : files_, origin_))),
        job_{task} {
    const Resolution start = startingFolder(bound_, options, origin_);
    request_.directory = job_.command.directory = start.real;
    request_.links = start.links;
    if (options.state)
      request_.state = namedState(options, liveSite(files_, origin_));
    request_.masksOnly = options.masksOnly;
    if (draft_)
      draft_->keepPolicy(artifact.bytes, options, liveSite(files_, origin_));
  }

  [[noreturn]] void execute(Detachment* detachment) {
    if (options_.report)
      report_.emplace(bound_, *options_.report, origin_);
    admitCommand();
    job_.command.environment = confinedEnvironment(environ, bound_, bound_.resolver());
    if (options_.chdir)
      for (std::string& entry : job_.command.environment)
        if (entry.starts_with("PWD="))
          entry = "PWD=" + request_.directory.text();
    if (!session_)
      becomeCommand();
    supervise(detachment);
  }

  [[noreturn]] void serve() {
    if (!options_.command.empty())
      admitCommand();
    supervise();
  }

  [[noreturn]] void probe() {
    const std::string requests = readAll(STDIN_FILENO, "the requests");
    for (const std::string_view request : split(requests, '\0'))
      job_.command.arguments.push_back(probeFor(request));
    supervise();
  }

private:
  void admitCommand() {
    const std::vector<std::string> command = commandOf(bound_, options_);
    const std::string& word = command.front();
    try {
      const Program program = admitProgram(bound_, word, request_.directory);
      request_.links.insert(request_.links.end(), program.links.begin(), program.links.end());
      job_.command.spelling = program.spelling;
      job_.command.real = program.real;
      job_.command.arguments = command;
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
    Execution execution(job_.command, job_);
    execution.attempt();
    throw execution.failure();
  }

  [[noreturn]] void supervise(Detachment* detachment = nullptr) {
    session_->start(bound_, std::move(job_), std::move(request_), report_ ? &*report_ : nullptr,
                    draft_.get());
    if (detachment)
      detachment->announce();
    int status = 0;
    try {
      status = session_->wait();
    } catch (const Error&) {
      session_.reset();
      writeReport(false);
      throw;
    }
    // The script that started the launcher should hear of a Ctrl-C that only the command got.
    const bool interrupted = session_->hadTerminal() && WIFSIGNALED(status) &&
                             (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGQUIT);
    explainBadCall(status);
    writeReport(status == 0);
    exitLike(status, interrupted);
  }

  void writeReport(bool succeeded) const {
    if (report_)
      report_->write(options_.command, succeeded);
  }

  const LaunchOptions& options_;
  LinuxPlan plan_;
  std::unique_ptr<Session> session_; ///< Null for a command that is simply executed.
  std::unique_ptr<Draft> draft_;
  LiveFileSystem files_;
  Path origin_;
  BoundPolicy bound_;
  Job job_;
  LayoutRequest request_;
  std::optional<RunReport> report_;
};

} // namespace

void launch(const LaunchOptions& options) {
  if (options.list)
    becomeKeeper({"--list"});
  if (options.stop)
    becomeKeeper({"--stop", *options.stop, options.cwd.value_or(".")});
  if (options.name) {
    const bool streamIsFolder = secureStreams();
    std::string bytes = artifactBytes(options);
    const Policy policy = decodeArtifact(bytes, options).projection.policy;
    checkStreams(streamIsFolder, policy);
    launchNamed(options, std::move(bytes), policy);
  }
  ReadArtifact artifact = readArtifact(options);
  const std::vector<int> passed = artifact.projection.policy.confines() || options.detach
                                      ? passedDescriptors(options.keptFds, options.command)
                                      : std::vector<int>();
  if (!options.detach)
    Launch(options, std::move(artifact), Task::Execute, passed).execute(nullptr);
  Detachment detachment(passed);
  try {
    Launch(options, std::move(artifact), Task::Execute, passed).execute(&detachment);
  } catch (const Error& error) {
    if (detachment.fail(error))
      _exit(error.exitStatus());
    throw;
  }
}

void serve(const LaunchOptions& options, int spawnRequests, int recheckRequests) {
  Launch(options, readArtifact(options), Task::Serve, {}, spawnRequests, recheckRequests).serve();
}

void probe(const LaunchOptions& options) {
  Launch(options, readArtifact(options), Task::Probe).probe();
}

} // namespace ral
