#include "runtime/linux/outside/session.h"

#include "runtime/linux/outside/mount_table.h"
#include "runtime/linux/supervisor/traps.h"
#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <unistd.h>

namespace ral {
namespace {

constexpr int mostAttempts = 8;

/// The name of a standard stream, if it has one.
std::optional<Path> pathOfStream(int stream) {
  std::optional<Path> path =
      Path::parse(readLinkAt(AT_FDCWD, "/proc/self/fd/" + std::to_string(stream)));
  return path && identityAt(AT_FDCWD, path->c_str()) == identityAt(stream) ? path : std::nullopt;
}

/// Lets `/dev/stdout` and its like be opened as the streams already are.
void allowStreams(Layout& layout) {
  for (int stream = 0; stream < 3; ++stream) {
    const int flags = fcntl(stream, F_GETFL);
    const int mode = flags & O_ACCMODE;
    if (const std::optional<Path> path = pathOfStream(stream); path && (flags & O_PATH) == 0)
      layout.landlockRules.push_back(
          {*path, (mode != O_WRONLY ? landlock::readFile : 0) |
                      (mode != O_RDONLY ? landlock::writeFile | landlock::truncate : 0)});
  }
}

/// The sandbox has terminals of its own, so the caller's needs another name for `ttyname`.
std::optional<Mount> console(const BoundPolicy& bound) {
  if (!bound.policy().restrictsFs && !bound.policy().gpuWithheld())
    return std::nullopt;
  for (int stream = 0; stream < 3; ++stream)
    if (const std::optional<Path> path = isatty(stream) != 0 ? pathOfStream(stream) : std::nullopt)
      return Mount{
          .at = Path() / "dev/console", .text = path->text(), .folder = false, .devices = true};
  return std::nullopt;
}

std::string writableTemporaryFolder(const BoundPolicy& bound, const Layout& layout) {
  const Path tmp = Path() / "tmp";
  const bool usable = std::ranges::count(layout.privateTrees, tmp) > 0 ||
                      bound.judge().permits(Operation::Write, tmp);
  return usable ? "/tmp" : "/dev/shm";
}

bool mentions(const Error& error, std::string_view words) {
  return std::string_view(error.what()).find(words) != std::string_view::npos;
}

} // namespace

Session::Session(const Projection& projection, const LinuxPlan& plan, Engine engine,
                 int spawnRequests, int recheckRequests)
    : plan_(plan), choice_(projection.policy.confines() ? engine : Engine::Landlock),
      early_{.confines = projection.policy.confines(),
             .offline = projection.policy.offline(),
             .restrictsFs = projection.policy.restrictsFs,
             .seccomp = plan.seccomp,
             .signals = SignalState::takeOver(),
             .spawnRequests = spawnRequests,
             .recheckRequests = recheckRequests} {
  early_.terminal = terminal_.fd();
  if (choice_ != Engine::Auto && choice_ != Engine::Native)
    return;
  try {
    monitor_.emplace(startNative(early_, projection), terminal_);
  } catch (const Error& error) {
    nativeFailure_ = error; // A fault in the policy or the command is the better news.
  }
}

void Session::start(const BoundPolicy& bound, Job job, LayoutRequest request, RunReport* report) {
  bound_ = &bound;
  report_ = report;
  final_.reports = report != nullptr;
  final_.takesTerminal = job.task == Task::Execute && terminal_.shouldLend();
  final_.job = std::move(job);
  request_ = std::move(request);
  request_.aliases = aliasesOf(bound);
  if (!bound.judge().decide(Operation::Read, Path() / "sys/fs/cgroup").supported())
    request_.extras = ownCgroups();
  if (const std::optional<Mount> terminal = console(bound))
    request_.extras.push_back(*terminal);

  if (choice_ == Engine::Landlock) {
    prepare(Engine::Landlock);
    monitor_.emplace(startLandlock(early_, [this] { scratch_.reset(); }), terminal_);
    run();
  } else if (choice_ == Engine::Bwrap) {
    runBubblewrap();
  } else {
    runNative();
  }
}

void Session::runNative() {
  prepare(Engine::Native);
  try {
    if (nativeFailure_)
      throw Error(*nativeFailure_);
    run();
  } catch (const Error& native) {
    if (choice_ == Engine::Native || native.exitStatus() != static_cast<int>(Failure::Setup))
      throw;
    try {
      runBubblewrap();
    } catch (const Error& bwrap) {
      if (bwrap.exitStatus() != native.exitStatus() || mentions(bwrap, native.what()))
        throw;
      throw Error(std::string("no engine can hold this policy here\nnative: ") + native.what() +
                  "\nbwrap: " + bwrap.what() +
                  "\n`--engine landlock` needs no namespaces, and `ralc doctor` says more");
    }
  }
}

void Session::prepare(Engine engine) {
  early_.engine = request_.engine = engine;
  if (!early_.confines)
    return;
  final_.layout = layOut(*bound_, plan_, request_);
  final_.job.traps = trapsOf(final_.layout, final_.reports);
  if (report_)
    report_->setLayout(final_.layout);
  if (!early_.restrictsFs)
    return;

  if (engine != Engine::Landlock) {
    final_.job.temporaryFolder = writableTemporaryFolder(*bound_, final_.layout);
    return;
  }
  allowStreams(final_.layout);
  const Path& folder = scratch_.emplace().path();
  const bool runs = (bound_->privateScratch() & Grant::RunDir) != 0;
  final_.layout.landlockRules.push_back(
      {folder, landlock::reading | landlock::writing | (runs ? landlock::execute : 0)});
  final_.job.temporaryFolder = folder.text();
}

void Session::run() {
  try {
    monitor_->start(final_, [this](const Attempt& attempt) {
      if (report_)
        report_->consider(attempt);
    });
  } catch (const Error&) {
    monitor_.reset();
    throw;
  }
  if (final_.takesTerminal)
    terminal_.noteLent();
  // The library learns that the sandbox has ended when the last copy of these closes.
  for (const int fd : {early_.spawnRequests, early_.recheckRequests})
    Descriptor(fd).close();
}

void Session::runBubblewrap() {
  const Path bubblewrap = findBubblewrap(*bound_);
  bool mountsProc = true;
  for (int attempt = 1;; ++attempt) {
    prepare(Engine::Bwrap);
    try {
      monitor_.emplace(startBwrap(early_, final_, bubblewrap, mountsProc), terminal_);
      run();
      return;
    } catch (const Error& error) {
      if (mentions(error, "Unknown option"))
        throw Error(std::string(error.what()) + "\n  this bubblewrap is too old: install 0.10 or "
                                                "later, or one with --bind-fd backported");
      if (mentions(error, "namespace") || mentions(error, "uid map"))
        throw Error(error.what() + ("\n  " + adviceOnUserNamespaces(EPERM)));
      // Bubblewrap gives up if an entry of a folder that is shown entry by entry goes meanwhile.
      const bool raced = !final_.layout.snapshots.empty() && mentions(error, "bwrap: ");
      if (mountsProc && mentions(error, "mount proc"))
        mountsProc = false;
      else if (!raced || attempt >= mostAttempts)
        throw;
    }
  }
}

int Session::wait() {
  if (!monitor_)
    throw Error("the sandbox has not started");
  return monitor_->awaitExit();
}

} // namespace ral
