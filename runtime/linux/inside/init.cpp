#include "runtime/linux/inside/init.h"

#include "lowering/linux/plan/landlock_planner.h"
#include "runtime/linux/inside/confined.h"
#include "runtime/linux/inside/limits.h"
#include "runtime/linux/inside/root_builder.h"
#include "runtime/linux/inside/spare_programs.h"
#include "runtime/linux/inside/staging.h"
#include "runtime/linux/inside/stream_guard.h"
#include "runtime/linux/messages/network_sockets.h"
#include "runtime/linux/supervisor/supervisor.h"
#include "runtime/linux/system/capabilities.h"
#include "runtime/linux/system/landlock.h"

#include <cerrno>
#include <csignal>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Message::Kind;

class Init {
public:
  Init(const EarlySetup& early, const Channel& launcher, Inheritance inheritance)
      : early_(early), launcher_(launcher), inherited_(std::move(inheritance)),
        rechecks_(Descriptor(early.recheckRequests)) {}

  /// The command's wait status; nothing if the launcher or the library has gone.
  std::optional<int> run() {
    release(prepare());
    // The loader's first open is certain, so get ready for it while the command starts.
    if (final_.layout.supervision.level == Supervision::Level::Opens)
      supervisor_->start();
    LimitWatch limits(early_.limits, command_);
    for (;;) {
      pollfd polled[] = {{supervisor_ ? supervisor_->watched() : -1, POLLIN, 0},
                         {gate_.fd(), POLLIN, 0},
                         {signals_.fd(), POLLIN, 0},
                         {launcher_.fd(), POLLIN, 0},
                         {rechecks_.fd(), POLLIN, 0}};
      if (poll(polled, std::size(polled), limits.patience()) < 0 && errno != EINTR)
        failSystem("wait for the command");
      limits.look();
      if (polled[0].revents != 0)
        supervisor_->attend(polled[0].revents);
      if (polled[1].revents != 0)
        confirmStart();
      if (polled[2].revents != 0)
        takeSignals();
      if (polled[3].revents != 0 && !obeyLauncher())
        return std::nullopt;
      if (polled[4].revents != 0 && !answerRecheck())
        return std::nullopt;
      if (limits.expired() ? limits.graceIsOver() : status_ && !gate_)
        return conclude(limits);
    }
  }

  void finish() {
    if (supervisor_)
      supervisor_->finish();
  }

private:
  /// All that comes before the command's release. Returns how many rulesets it has been sent.
  int prepare() {
    try {
      return setUp();
    } catch (const LandlockTooOld&) {
      throw;
    } catch (const Error& error) {
      throw EngineFailure(error);
    }
  }

  /// The kernel drops a descriptor that it cannot deliver, so the command is told how many to
  /// expect.
  void release(int rulesets) const { tellCommand(Message{Kind::Ready, rulesets}); }

  int setUp() {
    if (early_.engine == Engine::Landlock)
      encloseSupervisor();
    startConfined();
    const bool native = early_.engine == Engine::Native;
    if (early_.engine != Engine::Landlock)
      mountNamespace_ = inherited_.hostProc
                            ? openAt(inherited_.hostProc.get(), "self/ns/mnt", O_RDONLY)
                            : openAt(AT_FDCWD, "/proc/self/ns/mnt", O_RDONLY);
    if (native)
      mounts_.emplace();
    if (early_.engine != Engine::Landlock)
      receiveSetup();
    inherited_.processors.release(0);
    inherited_.processors.release(command_);

    const Layout& layout = final_.layout;
    const bool supervises = !final_.job.traps.empty();
    const Ruleset ruleset = early_.confines ? Ruleset(layout) : Ruleset();
    if (early_.restrictsFs)
      final_.job.writable = writableTrees(layout);
    const bool acts = layout.supervision.actsForCommand();
    const Layout withheld = acts ? backstopOf(layout.supervision, landlockAbi() >= 3) : Layout();
    const Ruleset backstop = acts ? Ruleset(withheld) : Ruleset();
    std::vector<int> rulesets;
    for (const Ruleset* made : {&ruleset, &backstop})
      if (made->descriptor())
        rulesets.push_back(made->descriptor().get());
    tellCommand(final_.job, rulesets);

    if (native && supervises)
      inherited_.hostProc = openAt(AT_FDCWD, "/proc", O_PATH);
    if (mounts_) {
      stage(layout, homeHandles_);
      mounts_->build(layout);
    }
    ruleset.addRules(layout);
    backstop.addRules(withheld);
    hasSpares_ = mounts_ && (layout.handledRights & landlock::execute) != 0;
    if (hasSpares_)
      makeSparePrograms(mounts_->backstage(), ruleset);

    expectReady();
    if (native)
      joinCommandsNamespaces();
    if (early_.confines)
      lowerCapabilities();
    if (supervises) { // Meanwhile the confined process is loading its filter.
      supervisor_.emplace(early_, final_, std::move(inherited_.hostProc), launcher_,
                          layout.drafted ? homeHandles_.back().get() : -1);
      std::vector<Descriptor> listener = expectReady();
      if (listener.empty())
        throw Error("cannot receive the supervisor's listener");
      supervisor_->listenOn(std::move(listener.front()));
    }
    if (final_.takesTerminal)
      tcsetpgrp(early_.terminal, command_);
    return static_cast<int>(rulesets.size());
  }

  void receiveSetup() {
    std::optional<FinalSetup> decided = launcher_.receive<FinalSetup>(&homeHandles_);
    if (!decided)
      throw Error("the launcher has given up");
    final_ = std::move(*decided);
  }

  /// With no mounts, only Landlock keeps the supervisor to the policy. It may then look into no
  /// process but those that it has started since, and under Yama only while they stay its own.
  void encloseSupervisor() {
    receiveSetup();
    if (!final_.layout.supervision.actsForCommand())
      return;
    const Ruleset ruleset(final_.layout);
    ruleset.addRules(final_.layout);
    check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new privileges");
    enforceRuleset(ruleset.descriptor());
    check(prctl(PR_SET_CHILD_SUBREAPER, 1), "take charge of the command's processes");
  }

  void startConfined() {
    auto [mine, theirs] = Channel::pair();
    command_ = check(forkWith(early_.engine == Engine::Native ? CLONE_FS : 0), "start a process");
    if (command_ == 0)
      runConfined(early_, std::move(theirs));
    gate_ = std::move(mine);
    inherited_.processors.sendAway(command_);
    // The command has this process's user, and must not reach its memory or descriptors.
    check(prctl(PR_SET_DUMPABLE, 0), "shield the sandbox's first process");
    // A group of its own, which `kill 0` cannot leave and a shell can give the terminal back to.
    check(setpgid(command_, command_), "make the command's process group");
    // Only the command may keep its caller's pipes open.
    releaseStreams({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, launcher_.fd());
    for (const int fd : early_.passed)
      close(fd);
    for (const int fd : {early_.spawnRequests, early_.limits.cgroup})
      Descriptor(fd).close();
  }

  template <class Value>
  void tellCommand(const Value& value, std::span<const int> passed = {}) const {
    if (!gate_.send(value, passed))
      shutdown(gate_.fd(), SHUT_WR); // It then fails, if it has not already, and says why.
  }

  /// Returns what comes with that message.
  std::vector<Descriptor> expectReady() {
    std::optional<Message> message;
    std::vector<Descriptor> passed;
    std::vector<Descriptor> network;
    while ((message = gate_.receive<Message>(&passed)) && message->kind == Kind::Network)
      takeNetwork(*message, passed, network);
    if (!message || message->kind != Kind::Ready)
      throw Error(message ? message->text : "the command's process ended during set-up");
    sendNetwork(launcher_, network);
    return passed;
  }

  /// Otherwise `/proc/1/net` would describe the host's network.
  void joinCommandsNamespaces() {
    if (!early_.offline)
      return;
    const Descriptor process(check(syscall(SYS_pidfd_open, command_, 0), "go offline"));
    if (setns(process.get(), CLONE_NEWNET) == 0)
      return;
    if (errno == ESRCH) // It has failed since, and says why.
      expectReady();
    failSystem("go offline");
  }

  int conclude(const LimitWatch& limits) {
    if (!status_)
      kill(command_, SIGKILL);
    if (gate_)
      confirmStart();
    const int status = status_.value_or(SIGKILL);
    if (const std::optional<Resource> resource = limits.reached(status))
      launcher_.send(Message{Kind::Reached, static_cast<std::int32_t>(*resource)});
    return status;
  }

  /// The gate closes on `exec`.
  void confirmStart() {
    if (const std::optional<Message> failure = gate_.receive<Message>())
      throw failure->asError();
    gate_.close();
    launcher_.send(Message{Kind::Started});
  }

  void takeSignals() {
    while (const std::optional<Signal> signal = signals_.next()) {
      if (signal->number == SIGCHLD)
        reap();
      else if (signal->sender == 0 || early_.engine == Engine::Landlock)
        witnessed_ |= setOf(signal->number);
    }
  }

  void reap() {
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED)) > 0;) {
      if (pid != command_)
        continue;
      if (WIFSTOPPED(status))
        launcher_.send(Message{Kind::Stopped, WSTOPSIG(status)});
      else if (WIFCONTINUED(status))
        launcher_.send(Message{Kind::Resumed});
      else
        status_ = status;
    }
  }

  bool obeyLauncher() {
    std::vector<Descriptor> passed;
    const std::optional<Message> message = launcher_.receive<Message>(&passed);
    if (!message)
      throw Error("lost touch with the launcher");
    if (message->kind == Kind::LendHandles) {
      if (!passed.empty())
        lendHandles(Channel(std::move(passed.front())));
      return true;
    }
    if (message->kind == Kind::TakeTerminal) {
      tcsetpgrp(early_.terminal, command_);
      return true;
    }
    // This process is in the launcher's group, so it has a copy of what was sent to that group.
    takeSignals();
    const SignalSet signal = setOf(message->value);
    const bool toGroup = message->kind == Kind::GroupSignal || (witnessed_ & signal) != 0;
    witnessed_ &= ~signal;
    if (!status_ && (!toGroup || kill(-command_, message->value) != 0))
      kill(command_, message->value);
    return true;
  }

  void lendHandles(const Channel& borrower) const {
    const Descriptor root = openExactly(AT_FDCWD, Path());
    std::vector<int> handles{root.get(), mountNamespace_.get()};
    if (hasSpares_)
      handles.push_back(mounts_->backstage());
    borrower.send(Message{}, handles);
  }

  bool answerRecheck() {
    if (!rechecks_.receive<Message>())
      return false;
    const int library = rechecks_.fd();
    return launcher_.send(Message{Kind::CatchUp, static_cast<std::int32_t>(early_.engine)},
                          std::span(&library, 1));
  }

  const EarlySetup& early_;
  FinalSetup final_;
  const Channel& launcher_;
  Inheritance inherited_;
  Channel rechecks_;
  Channel gate_;
  std::vector<Descriptor>
      homeHandles_; ///< They keep the own home and draft in use to the very end.
  SignalQueue signals_;
  std::optional<RootBuilder> mounts_;
  std::optional<Supervisor> supervisor_;
  Descriptor mountNamespace_;
  bool hasSpares_ = false;
  pid_t command_ = 0;
  SignalSet witnessed_ = 0;
  std::optional<int> status_;
};

/// The end of this process would do it too, but the launcher need not wait for that.
void endOtherProcesses() {
  if (getpid() == 1 && waitpid(-1, nullptr, WNOHANG | __WALL) >= 0 && kill(-1, SIGKILL) == 0)
    while (waitpid(-1, nullptr, __WALL) > 0) {
    }
}

} // namespace

void runInit(const EarlySetup& early, const Channel& launcher, Inheritance inheritance) {
  std::optional<Init> init; // The supervisor's threads use it until this process ends.
  const auto leave = [&](const Message& last) {
    endOtherProcesses();
    launcher.send(last);
    _exit(0);
  };
  try {
    closeAllExcept({launcher.fd(), inheritance.hostProc.get(), early.terminal, early.spawnRequests,
                    early.recheckRequests, early.limits.cgroup},
                   early.passed);

    init.emplace(early, launcher, std::move(inheritance));
    const int status = init->run().value_or(SIGKILL);
    endOtherProcesses();
    init->finish();
    launcher.send(Message{Kind::Exited, status});
    _exit(0);
  } catch (const EngineFailure& error) {
    leave(Message::engineFailure(error));
  } catch (const Error& error) {
    leave(Message::failure(error));
  } catch (const std::exception& error) {
    leave(Message{Kind::Failed, static_cast<int>(Failure::Setup), error.what()});
  }
  __builtin_unreachable();
}

} // namespace ral
