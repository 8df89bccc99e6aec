#pragma once

#include "ir/base/name_pattern.h"
#include "ir/policy/git/places.h"
#include "lowering/binding/git_programs.h"

#include <algorithm>
#include <cstdint>

namespace ral {

/// An exclusion that no mount can hold alone: the name is absent, the host could replace it, or it
/// is a pattern.
struct SupervisedName {
  enum class Kind : std::uint8_t {
    Hidden,
    ReadOnly,
    NoExec,
    Link ///< On the way to an exclusion: it may be followed, but not changed.
  };

  Kind kind = Kind::Hidden;
  Path path;
  std::optional<NamePattern> pattern; ///< If set, its matches beneath `path` are what is excluded.
};

/// What the supervisor decides by name, and which calls are trapped so that it can.
struct Supervision {
  /// Each level traps what the one before it does.
  enum class Level : std::uint8_t {
    None,
    Writes, ///< Calls that make, move, remove or change a file, or open one for writing.
    Opens   ///< Every other open, but for `O_PATH`.
  };

  Level level = Level::None;
  bool trapsRuns = false;
  std::vector<SupervisedName> names;
  std::vector<std::string> vetoes; ///< File names that may not run, wherever they are.
  /// From `Writes` on, Landlock lets the command's own calls change nothing but in these folders,
  /// which hold no exclusion. A terminal, for one, must be opened by the process that wants it.
  std::vector<Path> freeFolders;
  std::vector<GitRoot> gitRoots;  ///< Where the project guard's rules for Git hold.
  std::vector<Path> gitWorkTrees; ///< No link may take the place of one, or of a folder above it.
  std::vector<TemplateHook> templateHooks;

  bool actsForCommand() const { return level != Level::None; }
  void raiseTo(Level least) { level = std::max(level, least); }
};

template <class Wire>
void transfer(Wire& wire, SupervisedName& name) {
  wire.bounded(name.kind, SupervisedName::Kind::Link);
  wire(name.path, name.pattern);
}

template <class Wire>
void transfer(Wire& wire, Supervision& supervision) {
  wire.bounded(supervision.level, Supervision::Level::Opens);
  wire(supervision.trapsRuns, supervision.names, supervision.vetoes, supervision.freeFolders,
       supervision.gitRoots, supervision.gitWorkTrees, supervision.templateHooks);
}

} // namespace ral
