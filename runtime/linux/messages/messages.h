#pragma once

#include "ir/base/error.h"
#include "lowering/linux/plan/layout.h"
#include "runtime/linux/messages/limit_orders.h"
#include "runtime/linux/system/sandbox_network.h"
#include "runtime/linux/system/signals.h"

namespace ral {

/// A program to start, already judged.
struct Command {
  std::string spelling; ///< Tried first, so that a script sees the name it was called by.
  Path real;
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  Path directory;
};

/// What the confined process does once it is confined.
enum class Task : std::uint8_t {
  Execute, ///< Become the command.
  Serve,   ///< Spawn the commands that the library asks for.
  Probe    ///< Try the requests in the command's arguments.
};

/// What is known as soon as the artifact is open. An engine can start on it while the launcher is
/// still binding the policy.
struct EarlySetup {
  Engine engine = Engine::Native;
  bool confines = true; ///< False for a warm sandbox of a policy that restricts nothing.
  bool offline = false;
  std::optional<NetworkNeeds> network; ///< Where a gateway serves the offline sandbox.
  bool restrictsFs = false;
  SignalState signals;
  LimitOrders limits;

  /// The command's descriptors besides the standard three, under the caller's numbers.
  std::vector<std::int32_t> passed;

  // Inherited descriptors, or -1.
  std::int32_t terminal = -1;
  std::int32_t spawnRequests = -1;
  std::int32_t recheckRequests = -1;
};

/// The confined process's orders.
struct Job {
  Task task = Task::Execute;
  Command command;
  std::vector<std::string> settings; ///< NAME=VALUE, in place of what a command has.
  std::string temporaryFolder; ///< For `TMPDIR`, where the command has none that it can write.
  std::string traps;           ///< The supervisor's, after the deny set; empty if it has none.
  std::vector<Path> writable;  ///< For `streamGuard`; the first process fills it in.
};

/// How many files `makeSparePrograms` makes. Each is named by its number.
inline constexpr int sparePrograms = 4;

/// The rest of what the sandbox's first process needs, sent once it has been decided outside.
struct FinalSetup {
  Layout layout;
  Job job;
  bool reports = false;
  bool takesTerminal = false;
};

/// An engine has failed, and it is certain that the command was never released. After no other
/// error may a launch be tried again.
class EngineFailure : public Error {
public:
  explicit EngineFailure(const Error& error) : Error(error) {}
};

/// What passes between the launcher, the sandbox's first process and the command's process.
struct Message {
  enum class Kind : std::uint8_t {
    // Inwards.
    Signal,      ///< `value` reached the launcher; it may or may not have been sent to its group.
    GroupSignal, ///< `value` is for the command's whole group.
    TakeTerminal,
    LendHandles, ///< Asks for the `SandboxHandles`, on the channel that comes with it.
    // Both ways.
    Ready,
    // Outwards.
    Started,
    Failed,       ///< With the exit status `value`, for the reason `text`.
    EngineFailed, ///< The same, for an `EngineFailure`.
    Stopped,
    Resumed,
    Follow,  ///< Comes with a channel of `AllowanceRequest`s.
    CatchUp, ///< Comes with the library's channel, on which a `CaughtUp` is due. `value`: the
             ///< engine.
    Network, ///< Comes with `value` of the gateway's sockets.
    Reached, ///< The limit of the `Resource` `value`.
    Exited,  ///< With the wait status `value`.
    Observed ///< `text` is an `Attempt`.
  };
  Kind kind = Kind::Ready;
  std::int32_t value = 0;
  std::string text;

  static Message failure(const Error& error) {
    return {Kind::Failed, error.exitStatus(), error.what()};
  }
  static Message engineFailure(const Error& error) {
    return {Kind::EngineFailed, error.exitStatus(), error.what()};
  }
  Error asError() const { return Error(text, static_cast<Failure>(value)); }
};

/// A warm sandbox's answer once it has caught up with the host.
struct CaughtUp {
  Engine engine = Engine::Native;
  std::vector<Path> followed; ///< The allowances that show what the host has now.
};

template <class Wire>
void transfer(Wire& wire, CaughtUp& answer) {
  wire.bounded(answer.engine, Engine::Landlock);
  wire(answer.followed);
}

/// Something that the command tried, and that the sandbox may have refused.
struct Attempt {
  /// `Guarded` is a change that the project guard has refused, at a real path.
  enum class Kind : std::uint8_t { Read, Write, Create, MakeFolder, Unlink, Run, Guarded, Connect };
  Kind kind = Kind::Read;
  std::string subject;         ///< An absolute path as the command spelt it, or an address.
  std::uint16_t localPort = 0; ///< Of a connection to loopback.
  std::string program;
};

template <class Wire>
void transfer(Wire& wire, Message& message) {
  wire.bounded(message.kind, Message::Kind::Observed);
  wire(message.value, message.text);
}

template <class Wire>
void transfer(Wire& wire, Attempt& attempt) {
  wire.bounded(attempt.kind, Attempt::Kind::Connect);
  wire(attempt.subject, attempt.localPort, attempt.program);
}

template <class Wire>
void transfer(Wire& wire, Command& command) {
  wire(command.spelling, command.real, command.arguments, command.environment, command.directory);
}

namespace landlock {
template <class Wire>
void transfer(Wire& wire, Rule& rule) {
  wire(rule.path, rule.rights);
}
} // namespace landlock

template <class Wire>
void transfer(Wire& wire, Mount& mount) {
  wire.bounded(mount.kind, Mount::Kind::Bind);
  wire(mount.at, mount.text, mount.folder, mount.makesPoint, mount.writable, mount.noExec,
       mount.devices, mount.standard, mount.floor, mount.own);
  wire.bounded(mount.copy, Mount::Copy::Within);
}

template <class Wire>
void transfer(Wire& wire, EarlySetup& early) {
  wire.bounded(early.engine, Engine::Landlock);
  wire(early.confines, early.offline, early.network, early.restrictsFs, early.signals.blocked,
       early.signals.ignoresChildren, early.signals.asksForTerminal, early.passed, early.terminal,
       early.spawnRequests, early.recheckRequests, early.limits);
}

template <class Wire>
void transfer(Wire& wire, Job& job) {
  wire.bounded(job.task, Task::Probe);
  wire(job.command, job.settings, job.temporaryFolder, job.traps, job.writable);
}

template <class Wire>
void transfer(Wire& wire, FinalSetup& setup) {
  Layout& layout = setup.layout;
  wire(layout.mounts, layout.staged, layout.drafted, layout.supervision, layout.creatable,
       layout.handledRights, layout.landlockRules, layout.unruled);
  wire(setup.job, setup.reports, setup.takesTerminal);
}

} // namespace ral
