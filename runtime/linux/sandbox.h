#pragma once

#include "runtime/linux/system/signals.h"
#include "runtime/portable/error.h"
#include "runtime/portable/linux/layout.h"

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

/// Everything that the sandbox's first process needs, decided outside.
struct Sandbox {
  Engine engine = Engine::Native;
  bool confines = true; ///< False for a warm sandbox of a policy that restricts nothing.
  Layout layout;
  std::string seccomp;
  bool offline = false;
  bool restrictsFs = false;
  bool reports = false;
  Task task = Task::Execute;
  Command command;
  std::string temporaryFolder; ///< For `TMPDIR`, where the command has none that it can write.
  SignalState signals;
  bool takesTerminal = false;

  // Inherited descriptors, or -1.
  std::int32_t terminal = -1;
  std::int32_t spawnRequests = -1;
  std::int32_t recheckRequests = -1;
};

/// What passes between the launcher, the sandbox's first process and the command's process.
struct Message {
  enum class Kind : std::uint8_t {
    // Inwards.
    Signal,      ///< `value` reached the launcher; it may or may not have been sent to its group.
    GroupSignal, ///< `value` is for the command's whole group.
    TakeTerminal,
    // Both ways.
    Ready,
    // Outwards.
    Started,
    Failed, ///< With the exit status `value`, for the reason `text`.
    Stopped,
    Resumed,
    Exited,  ///< With the wait status `value`.
    Observed ///< `text` is an `Attempt`.
  };
  Kind kind = Kind::Ready;
  std::int32_t value = 0;
  std::string text;

  static Message failure(const Error& error) {
    return {Kind::Failed, error.exitStatus(), error.what()};
  }
  Error asError() const { return Error(text, static_cast<Failure>(value)); }
};

/// Something that the command tried, and that the sandbox may have refused.
struct Attempt {
  enum class Kind : std::uint8_t { Read, Write, Create, MakeFolder, Unlink, Run, Connect };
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

template <class Wire>
void transfer(Wire& wire, Hold& hold) {
  wire.bounded(hold.kind, Hold::Kind::Link);
  wire(hold.path, hold.linkText, hold.watchFrom, hold.pinFrom);
}

namespace landlock {
template <class Wire>
void transfer(Wire& wire, Rule& rule) {
  wire(rule.path, rule.rights);
}
} // namespace landlock

/// For re-entry under bubblewrap, which has made the mounts by then.
template <class Wire>
void transfer(Wire& wire, Sandbox& sandbox) {
  Layout& layout = sandbox.layout;
  wire.bounded(sandbox.engine, Engine::Landlock);
  wire.bounded(sandbox.task, Task::Probe);
  wire(layout.holds, layout.guardsCreation, layout.guardsRemoval, layout.assistsRenames,
       layout.handledRights, layout.landlockRules, layout.unruled);
  wire(sandbox.seccomp, sandbox.offline, sandbox.reports, sandbox.command, sandbox.temporaryFolder,
       sandbox.signals.blocked, sandbox.signals.ignoresChildren, sandbox.takesTerminal,
       sandbox.terminal, sandbox.spawnRequests, sandbox.recheckRequests);
}

} // namespace ral
