#include "runtime/linux/outside/session.h"

#include "ir/policy/anchors.h"
#include "lowering/binding/hidden_state.h"
#include "lowering/linux/plan/deny_set.h"
#include "lowering/linux/plan/own_mounts.h"
#include "lowering/linux/plan/supervision_planner.h"
#include "lowering/linux/plan/system_mounts.h"
#include "lowering/linux/plan/traps.h"
#include "runtime/linux/outside/mount_table.h"
#include "runtime/linux/outside/own_account.h"
#include "runtime/linux/outside/system_settings.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/folder_tree.h"
#include "runtime/posix/live_file_system.h"
#include "runtime/posix/write_marks.h"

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
void allowStreams(Layout& layout, std::vector<int> streams) {
  streams.insert(streams.end(), {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});
  for (const int stream : streams) {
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
  if (!restrictsDevices(bound.policy()))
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

} // namespace

Session::Session(const Projection& projection, const LinuxPlan& plan, Engine engine,
                 std::vector<int> passed, int spawnRequests, int recheckRequests)
    : plan_(plan), choice_(projection.policy.confines() ? engine : Engine::Landlock),
      early_{.confines = projection.policy.confines(),
             .offline = projection.policy.offline(),
             .network = networkNeedsOf(projection.policy.field<NetField>()),
             .restrictsFs = projection.policy.restrictsFs,
             .signals = SignalState::takeOver(),
             .passed = std::move(passed),
             .spawnRequests = spawnRequests,
             .recheckRequests = recheckRequests} {
  early_.terminal = terminal_.fd();
  early_.signals.asksForTerminal = terminal_.mustBeAskedFor();
  early_.limits = limiter_.arrange(projection.policy, choice_, spawnRequests >= 0);
  disownSystemSettings(projection);
  if (choice_ != Engine::Auto && choice_ != Engine::Native)
    return;
  try {
    monitor_.emplace(startNative(early_), terminal_);
  } catch (const Error& error) {
    nativeFailure_ = error; // A fault in the policy or the command is the better news.
  }
}

void Session::start(const BoundPolicy& bound, Job job, LayoutRequest request, RunReport* report,
                    Draft* draft) {
  bound_ = &bound;
  report_ = report;
  draft_ = draft;
  final_.reports = report != nullptr;
  final_.takesTerminal = job.task == Task::Execute && terminal_.shouldLend();
  final_.job = std::move(job);
  request_ = std::move(request);
  request_.draft = draft != nullptr;
  request_.aliases = aliasesOf(bound);
  if (!bound.judge().decide(Operation::Read, Path() / "sys/fs/cgroup").supported())
    request_.extras = limiter_.cgroupMounts();
  if (const std::optional<Mount> terminal = console(bound))
    request_.extras.push_back(*terminal);
  const bool leavesTraces = final_.job.task != Task::Probe;
  std::ranges::move(ownAccount(bound, leavesTraces), std::back_inserter(request_.extras));

  const Policy& policy = bound.policy();
  if (leavesTraces) {
    markWrittenPlaces(bound);
    // A name that is absent could only be held by trapping every open.
    for (const Path& folder : hiddenState(policy))
      if (makeFolders(folder))
        request_.steady.push_back(folder);
  }
  if (request_.state || homeKindOf(policy) != HomeField::Kind::Host ||
      std::ranges::any_of(policy.rules, &Rule::copy))
    home_.emplace(bound, std::exchange(request_.state, {}), leavesTraces, request_);

  if (early_.network && choice_ != Engine::Landlock)
    gateway_.emplace(policy.field<NetField>());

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
      throw EngineFailure(*nativeFailure_);
    run();
  } catch (const EngineFailure& native) {
    if (choice_ == Engine::Native)
      throw;
    try {
      runBubblewrap();
    } catch (const Error& bwrap) {
      if (bwrap.exitStatus() != native.exitStatus())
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
  do
    final_.layout = layOut(*bound_, plan_, request_);
  while (home_ && engine != Engine::Landlock && !home_->prepare(final_.layout, request_));
  if (draft_)
    draft_->prepare(final_.layout);
  const std::vector<seccomp::Filter> traps =
      trapsOf(final_.layout.supervision, final_.reports, liveArch());
  final_.job.traps = traps.empty() ? "" : assembleDenySet(liveArch(), traps);
  if (report_)
    report_->setLayout(final_.layout);
  if (!early_.restrictsFs)
    return;

  if (engine == Engine::Landlock) {
    prepareWithoutMounts();
    return;
  }
  final_.job.temporaryFolder = writableTemporaryFolder(*bound_, final_.layout);
  if (homeKindOf(bound_->policy()) != HomeField::Kind::Host && !homeOf(bound_->resolver().files()))
    final_.job.settings = {"HOME=" + ownHomePath(bound_->policy()).text()};
}

void Session::prepareWithoutMounts() {
  allowStreams(final_.layout, early_.passed);
  std::vector<Path> folders;
  if (!request_.state)
    folders = {scratch_.emplace().path()};
  if (homeKindOf(bound_->policy()) != HomeField::Kind::Host) {
    const Path state = home_->prepareWithoutMounts(request_.state ? Path() : folders.front());
    folders = {state / "tmp", state / "home"};
    final_.job.settings = variablesFor(state, *bound_);
    if (report_)
      report_->overlook(state);
    for (const SupervisedName& name : final_.layout.supervision.names)
      if (name.kind == SupervisedName::Kind::Hidden && !name.pattern && name.path.contains(state))
        throw Error("the landlock engine cannot keep an own home in a writable folder\n  name one "
                    "outside the allowed places with --state");
  }
  const bool runs = (bound_->privateScratch() & Grant::RunDir) != 0;
  for (const Path& folder : folders) {
    final_.layout.landlockRules.push_back(
        {folder, landlock::reading | landlock::writing | (runs ? landlock::execute : 0)});
    setFree(final_.layout.supervision, folder);
  }
  final_.job.temporaryFolder = folders.front().text();
}

std::vector<int> Session::homeHandles() const {
  std::vector<int> handles = home_ ? home_->descriptors() : std::vector<int>();
  if (draft_)
    draft_->addDescriptors(handles);
  if (handles.size() > Channel::mostDescriptors)
    throw Error("the policy has too many places to copy or to draft");
  return handles;
}

void Session::run() {
  try {
    monitor_->start(final_, homeHandles(), [this](const Attempt& attempt) {
      if (report_)
        report_->consider(attempt);
    });
  } catch (const Error&) {
    monitor_.reset();
    throw;
  }
  if (home_)
    home_->finishSetUp();
  if (draft_)
    draft_->finishSetUp();
  if (final_.takesTerminal)
    terminal_.noteLent();
  // The library learns that the sandbox has ended when the last copy of these closes.
  for (const int fd : {early_.spawnRequests, early_.recheckRequests})
    Descriptor(fd).close();
  for (const int fd : early_.passed) // Only the command may keep its caller's pipes open.
    close(fd);
}

void Session::runBubblewrap() {
  const Path bubblewrap = findBubblewrap(*bound_);
  bool mountsProc = true;
  for (int attempt = 1;; ++attempt) {
    prepare(Engine::Bwrap);
    try {
      monitor_.emplace(startBwrap(early_, final_, bubblewrap, mountsProc, homeHandles()),
                       terminal_);
      run();
      return;
    } catch (const BwrapFailure& failure) {
      using enum BwrapFailure::Cause;
      // Bubblewrap gives up if an entry of a folder that is shown entry by entry goes meanwhile.
      const bool raced = !final_.layout.snapshots.empty() && failure.cause() == SetUp;
      if (mountsProc && failure.cause() == NoProc)
        mountsProc = false;
      else if (!raced || attempt >= mostAttempts)
        throw;
    }
  }
}

int Session::wait() {
  if (!monitor_)
    throw Error("the sandbox has not started");
  const int status = monitor_->awaitExit(gateway_ ? &*gateway_ : nullptr);
  if (gateway_)
    if (const std::vector<HostTraffic> traffic = gateway_->finish(); report_)
      report_->addTraffic(traffic);
  if (home_)
    home_->leave();
  if (draft_)
    draft_->leave();
  return limiter_.conclude(bound_->policy(), status, monitor_->reached());
}

} // namespace ral
