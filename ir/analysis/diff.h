#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// The rule that a change is put down to. Its texts are raw.
struct Responsible {
  bool inNew = true; ///< Which of the two policies holds it.
  bool excludes = false;
  std::string citation; ///< `FILE:LINE`, or `FILE` for a whole layer.
  std::string spelling; ///< Empty for a whole layer.
};

/// Requests that one policy permits and the other refuses.
struct Change {
  enum class Subject : std::uint8_t {
    Subtree,        ///< `operation` at and beneath `region`, apart from `except`.
    Beneath,        ///< Likewise, but not on `region` itself.
    File,           ///< `operation` on `region` alone.
    Match,          ///< `operation` on the entries beneath `region` whose names fit `name`.
    Name,           ///< `operation` on the program `name`, wherever it is found.
    PrivateScratch, ///< `operation` in the sandbox's private `/tmp`.
    Field           ///< The request `topic` with the argument `name`.
  };

  bool gained = false;
  /// It depends on which file a bare name turns out to be, on the host of a relocated launch, or on
  /// how wildcards overlap.
  bool possible = false;
  Subject subject = Subject::Subtree;
  Operation operation = Operation::Read;
  Path region;
  std::vector<Path> except;
  std::string name;
  std::string topic;
  std::string condition; ///< When a possible change happens, such as "where it is sh". Raw text.
  std::string example; ///< A request as `ralc explain` takes it, such as "read /work/a". Raw text.
  Responsible rule;
};

struct Diff {
  std::vector<Change> changes; ///< Gains first, then by operation and region.

  /// Whether the new policy permits, or may permit, something that the old one refuses.
  bool wider() const;
};

/// What changed in meaning between two stacks for one target, on any host. Two relocatable stacks
/// are compared by anchor, and the paths shown are those of `after`.
Diff diff(const Projection& before, const Projection& after);

/// The requests of a change in a few raw words, such as "write /work and beneath, except /work/a".
std::string describe(const Change& change, Target target);

} // namespace ral
