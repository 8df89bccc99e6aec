#pragma once

#include "runtime/linux/messages/messages.h"

namespace ral {

/// All that a named sandbox is made from. A caller with other terms gets another sandbox.
struct Terms {
  std::string name;
  Path project;
  Path launcher;
  std::string build;    ///< Tells one `launcher` from the next.
  std::string artifact; ///< Its path, if it has one.
  std::string bytes;
  Engine engine = Engine::Auto;
  std::optional<std::string> cwd;
  std::optional<std::string> state;
  std::vector<std::string> homes; ///< The variables that say where the own home is and is kept.
};

/// A command as its caller gave it.
struct GivenCommand {
  std::vector<std::string> command;
  bool commandIsLine = false;
  std::vector<std::string> environment;
  Path directory;
  Path startedAs; ///< The name by which the launcher was.
};

/// A keeper may be older than its caller, so this and `Verdict` keep their form in every release.
struct KeeperRequest {
  enum class Kind : std::uint8_t { Admit, Describe, Stop };
  Kind kind = Kind::Admit;
  std::string terms;
  std::string given;
};

/// The answer to `Admit`. The keeper starts nothing itself, so it is always safe to ask again.
struct Verdict {
  enum class Kind : std::uint8_t {
    Admitted, ///< `text` is the `Command`, and the spawner's channel comes with it.
    Refused,  ///< With the exit status `status`, for the reason `text`.
    Outdated, ///< The name is free for a new sandbox. `text`, if any, is for the user.
    Ended     ///< Follows `Admitted` if the sandbox ends first, for the reason `text`.
  };
  Kind kind = Kind::Admitted;
  std::int32_t status = 0;
  std::string text;
};

template <class Wire>
void transfer(Wire& wire, Terms& terms) {
  wire(terms.name, terms.project, terms.launcher, terms.build, terms.artifact, terms.bytes);
  wire.bounded(terms.engine, Engine::Landlock);
  wire(terms.cwd, terms.state, terms.homes);
}

template <class Wire>
void transfer(Wire& wire, GivenCommand& given) {
  wire(given.command, given.commandIsLine, given.environment, given.directory, given.startedAs);
}

template <class Wire>
void transfer(Wire& wire, KeeperRequest& request) {
  wire.bounded(request.kind, KeeperRequest::Kind::Stop);
  wire(request.terms, request.given);
}

template <class Wire>
void transfer(Wire& wire, Verdict& verdict) {
  wire.bounded(verdict.kind, Verdict::Kind::Ended);
  wire(verdict.status, verdict.text);
}

} // namespace ral
