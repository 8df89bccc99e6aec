#pragma once

#include "ir/base/path.h"

#include <span>

namespace ral {

/// A folder beneath which the project guard holds Git's files.
struct GitRoot {
  Path path;
  bool isGitdir = false; ///< Otherwise it is a working tree.
};

template <class Wire>
void transfer(Wire& wire, GitRoot& root) {
  wire(root.path, root.isGitdir);
}

/// What kind of folder something lies in. A repository is a folder whose name ends in `.git`.
enum class GitZone : std::uint8_t {
  Unguarded,
  Tree,
  Repository,
  References, ///< Where a branch may have any name.
  Frozen      ///< Hooks, and the old folders that define remotes.
};

/// What Git would make of a file, by its name alone.
enum class GitRole : std::uint8_t {
  Free,
  Frozen, ///< It cannot be made, changed or removed.
  Barred, ///< Only a folder can be made there.
  // These are vetted.
  GitFile,
  Settings,
  CommonDir,
  Todo,
  Strategy,
  SequencerOptions,
  ApplyOptions,
  Index
};
constexpr bool isVetted(GitRole role) {
  return role >= GitRole::GitFile;
}

struct GitPlace {
  GitZone zone = GitZone::Unguarded;   ///< Of the folder that holds it.
  GitZone within = GitZone::Unguarded; ///< Its own, were it a folder.
  GitRole role = GitRole::Free;
  bool atRoot = false; ///< It lies directly in its root.
  bool operator==(const GitPlace&) const = default;
};

/// By the deepest of `roots` that lies above `path`.
GitPlace gitPlaceOf(std::span<const GitRoot> roots, const Path& path);
/// Whether the guard keeps the command from simply writing `path`. A `.git` is mostly a folder, and
/// any index that Git writes passes.
bool isObeyedByGit(std::span<const GitRoot> roots, const Path& path);

} // namespace ral
