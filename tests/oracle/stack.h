#pragma once

#include "tests/oracle/world.h"

namespace ral::oracle {

struct Program {
  enum class Shape : unsigned char { File, Dir, Name };
  Shape shape = Shape::File;
  std::string text; ///< An absolute path as written, or a bare name.
};

struct Match {
  std::string under; ///< An absolute path as written.
  std::vector<std::string> names, except;
};

struct Fs {
  Paths read, write, deny, denyWrite;
  std::vector<Match> denyMatches, denyWriteMatches;
  bool copies = false; ///< `read` is written as `copy`, which means the same in every law.
};

struct Exec {
  std::vector<Program> allow, deny;
};

using Verbs = std::vector<std::string>;
inline const Verbs editorVerbs{"read", "write", "tui"};
inline const Verbs shellVerbs{"chdir", "detach"};

struct Limit {
  std::string resource;
  unsigned amount = 0; ///< In seconds, MiB or processes.
  /// As a profile and a question write it, in the smallest of the units that people use.
  std::string spelling() const {
    return std::to_string(amount) + (resource == "time" ? "s" : resource == "memory" ? "MiB" : "");
  }
};
inline const std::vector<std::string> resources{"time", "memory", "processes"};

/// A profile as its author thinks of it.
struct Profile {
  std::optional<Fs> fs;
  std::optional<Exec> exec;
  bool guard = false;
  bool offline = false;
  bool gpuWithheld = false;
  std::optional<Verbs> editor, shell;
  std::vector<Limit> limits;
};

struct Stack {
  Profile base;
  std::optional<Profile> extension;
  std::vector<Profile> restrictions;
  Paths credentials;
  std::optional<std::string> self;
};

struct ProfileFile {
  enum class Role : unsigned char { Base, Extend, Restrict };
  Role role;
  std::string path;
  std::string text;
};

std::string sourceOf(const Profile& profile, const World& world);
std::string pathOf(ProfileFile::Role role, std::size_t index, const World& world);
/// The stack's profiles in order, as files in the world's profile folder.
std::vector<ProfileFile> filesOf(const Stack& stack, const World& world);
/// All that is needed to build the stack again by hand.
std::string describe(const Stack& stack, const World& world);

} // namespace ral::oracle
