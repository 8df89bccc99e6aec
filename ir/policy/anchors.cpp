#include "ir/policy/anchors.h"

#include "ir/base/text.h"

#include <algorithm>

namespace ral {
namespace {

constexpr std::size_t gitFileLimit = 16384;

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
  return text.substr(0, text.find_last_not_of(blank) + 1);
}

/// Empty for a link, which could borrow the word of a file elsewhere.
std::string gitFile(const Path& file, const FileSystem& files) {
  std::string text =
      files.status(file).kind == FileKind::File ? files.head(file, gitFileLimit) : "";
  return text.find('\0') == std::string::npos ? text : "";
}

/// The common directory of the linked worktree whose own folder is `own`. It is told by position,
/// since a `commondir` file can name any folder at all.
std::optional<Path> commonDirectory(const Path& own, const Path& dotGit, Resolver& resolver) {
  const FileSystem& files = resolver.files();
  const std::string back = gitFile(own / "gitdir", files);
  Path common = own.parent().parent();
  const bool vouches = !back.empty() && resolver.resolve(own, trimmed(back)).real == dotGit;
  const bool inRepository =
      own.parent().name() == "worktrees" &&
      (common.name().ends_with(".git") || files.status(common / "HEAD").kind == FileKind::File);
  return vouches && inRepository ? std::optional(std::move(common)) : std::nullopt;
}

/// A submodule's directory names its working tree in `core.worktree`, which the project guard makes
/// a comment.
bool namesWorkingTree(const Path& own, const Path& workingTree, Resolver& resolver) {
  const std::string config = gitFile(own / "config", resolver.files());
  return std::ranges::any_of(split(config, '\n'), [&](std::string_view line) {
    const std::size_t equals = line.find('=');
    const std::string_view key = trimmed(line.substr(0, equals));
    return equals != std::string_view::npos && (key == "worktree" || key == "# worktree") &&
           resolver.resolve(own, trimmed(line.substr(equals + 1))).real == workingTree;
  });
}

std::optional<Path> followGitFile(const Path& dotGit, Resolver& resolver) {
  constexpr std::string_view key = "gitdir:";
  const std::string text = gitFile(dotGit, resolver.files());
  if (!text.starts_with(key))
    return std::nullopt;
  const Path workingTree = dotGit.parent();
  Resolution own =
      resolver.resolve(workingTree, trimmed(std::string_view(text).substr(key.size())));
  // The confined program can write whatever it likes inside the working tree.
  if (own.status.kind != FileKind::Folder || workingTree.contains(own.real))
    return std::nullopt;
  if (namesWorkingTree(own.real, workingTree, resolver))
    return std::move(own.real);
  return commonDirectory(own.real, dotGit, resolver);
}

} // namespace

std::optional<Path> pathVariable(const FileSystem& files, const std::string& name) {
  const std::optional<std::string> value = files.variable(name);
  return value ? Path::parse(*value, files.target()) : std::nullopt;
}

std::string homeVariable(Target target) {
  return target == Target::Windows ? "USERPROFILE" : "HOME";
}

std::string tempdirVariable(Target target) {
  return target == Target::Windows ? "TEMP" : "TMPDIR";
}

std::optional<Path> homeOf(const FileSystem& files) {
  return pathVariable(files, homeVariable(files.target()));
}

Path tempdirOf(const FileSystem& files) {
  const Target target = files.target();
  return pathVariable(files, tempdirVariable(target))
      .value_or(Path() / (target == Target::Windows ? "C:/Windows/Temp" : "tmp"));
}

const XdgFolder* xdgFolderOf(Anchor anchor) {
  const auto found = std::ranges::find(xdgFolders, anchor, &XdgFolder::anchor);
  return found == xdgFolders.end() ? nullptr : &*found;
}

GitDirectory findGitDirectory(const Path& cwd, Resolver& resolver) {
  for (Path tree = cwd;; tree = tree.parent()) {
    Resolution dotGit = resolver.resolve(tree / ".git");
    if (dotGit.status.kind == FileKind::Folder)
      return {std::move(dotGit), tree};
    if (dotGit.status.kind == FileKind::File) {
      const std::optional<Path> folder = followGitFile(tree / ".git", resolver);
      return {folder ? resolver.resolve(*folder) : std::move(dotGit), tree, !folder};
    }
    if (tree.isRoot())
      return {resolver.resolve(cwd / ".git"), cwd};
  }
}

Anchors defaultAnchors(const Path& cwd, const Path& home, const Path& tempdir) {
  Anchors anchors;
  anchors[Anchor::Cwd] = cwd;
  anchors[Anchor::Home] = home;
  anchors[Anchor::Tempdir] = tempdir;
  for (const XdgFolder& folder : xdgFolders)
    anchors[folder.anchor] = home / folder.underHome;
  anchors[Anchor::Gitdir] = cwd / ".git";
  return anchors;
}

Anchor enclosingAnchor(const Anchors& anchors, const Path& path) {
  Anchor deepest = Anchor::Root;
  for (const Anchor anchor : {Anchor::Tempdir, Anchor::Cwd, Anchor::Home})
    if (anchors[anchor].contains(path) && !anchors[anchor].contains(anchors[deepest]))
      deepest = anchor;
  return deepest;
}

bool exposesHome(const Policy& policy) {
  const Path& home = policy.anchors[Anchor::Home];
  return policy.anchors[Anchor::Cwd].contains(home) &&
         std::ranges::any_of(policy.rules, [&](const Rule& rule) {
           return rule.anchor == Anchor::Cwd && !isExclusion(rule.kind) &&
                  policy.layers[rule.layer].limitsFs && rule.path.contains(home);
         });
}

} // namespace ral
