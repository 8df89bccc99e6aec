#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// The variable's value, if it is set to an absolute path.
std::optional<Path> pathVariable(const FileSystem& files, const std::string& name);

std::string homeVariable(Target target);
std::string tempdirVariable(Target target);
/// As the environment spells them: links are not followed.
std::optional<Path> homeOf(const FileSystem& files);
Path tempdirOf(const FileSystem& files);

struct XdgFolder {
  Anchor anchor;
  const char* variable;
  std::string_view underHome; ///< Where it is while `variable` names nothing.
};
inline constexpr std::array<XdgFolder, 5> xdgFolders{{
    {Anchor::XdgConfig, "XDG_CONFIG_HOME", ".config"},
    {Anchor::XdgData, "XDG_DATA_HOME", ".local/share"},
    {Anchor::XdgCache, "XDG_CACHE_HOME", ".cache"},
    {Anchor::XdgState, "XDG_STATE_HOME", ".local/state"},
    {Anchor::XdgBin, "XDG_BIN_HOME", ".local/bin"},
}};
/// Null for the other anchors.
const XdgFolder* xdgFolderOf(Anchor anchor);

struct GitDirectory {
  Resolution folder;
  Path workingTree; ///< Above the working folder, if that is a subfolder of the repository.
  /// `.git` is a file that the folder it names does not vouch for, so `folder` is that file.
  bool disowned = false;
};
/// For a linked worktree, the common directory; outside a repository, `.git` in `cwd`.
GitDirectory findGitDirectory(const Path& cwd, Resolver& resolver);

/// The anchors of a relocatable stack, which no variable and no Git directory moves.
Anchors defaultAnchors(const Path& cwd, const Path& home, const Path& tempdir);
/// The deepest of `cwd`, `home` and `tempdir` that contains `path`, else `Root`.
Anchor enclosingAnchor(const Anchors& anchors, const Path& path);

/// Whether `cwd` is at or above the home folder, and a layer that limits `fs` allows it, keys and
/// dotfiles included. `build` and `run` refuse such a stack unless it has `allowHome`.
bool exposesHome(const Policy& policy);

} // namespace ral
