#include "lowering/binding/git_programs.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "ir/policy/git/settings.h"

#include <algorithm>

namespace ral {
namespace {

constexpr std::size_t usualSettingsBytes = 8192;
constexpr std::size_t mostSettingsBytes = std::size_t{16} << 20U;
constexpr int deepestInclude = 10; // As in Git.
constexpr std::string_view programKeys[] = {
    "core.askpass",    "core.editor",       "core.fsmonitor",      "core.pager",
    "core.sshcommand", "credential.helper", "credential.*.helper", "diff.external",
    "diff.*.command",  "diff.*.textconv",   "filter.*.clean",      "filter.*.process",
    "filter.*.smudge", "gpg.program",       "gpg.*.program",       "hook.*.command",
    "merge.*.driver",  "sequence.editor"};
/// Folders of a repository that hold no other.
constexpr std::string_view recordFolders[] = {"branches", "hooks",   "info", "lfs",
                                              "logs",     "objects", "refs", "rr-cache"};

class Follower {
public:
  Follower(const Path& tree, Resolver& resolver)
      : project_(tree), tree_(tree), resolver_(resolver), home_(homeOf(resolver.files())) {}

  void readSettings(const Path& file, int depth = 0) {
    const std::string text = contentsOf(real(file));
    for (const auto& [key, subsection, value] :
         parseGitSettings(text).value_or(std::vector<GitSetting>())) {
      if (key == "include.path" || key == "includeif.*.path")
        include(place(value, file.parent()), depth);
      else if (key == "core.worktree" && depth == 0)
        workTrees_.push_back(tree_ = place(value, file.parent()));
      else if (key == "init.templatedir")
        addTemplate(place(value, tree_));
      else if (key == "core.hookspath")
        addHooksFolder(place(value, tree_));
      else if (std::ranges::count(programKeys, key) > 0)
        addScriptsOf(value);
    }
  }

  void readRepository(const Path& gitdir) {
    readSettings(gitdir / "config");
    readSettings(gitdir / "config.worktree");
    addLinkedHooks(gitdir / "hooks");
  }

  /// Finds the repositories beneath `folder`. `tree` is where one that does not say would work.
  void readRepositoriesIn(const Path& folder, Path tree) {
    const std::vector<FolderEntry> entries = listing(folder);
    const bool isRepository = std::ranges::any_of(entries, [](const FolderEntry& entry) {
      return entry.kind == FileKind::File && entry.name.starts_with("config");
    });
    if (isRepository) {
      tree_ = std::move(tree);
      readRepository(folder);
      tree = tree_;
    }
    for (const auto& [name, kind] : entries)
      if (kind == FileKind::Folder &&
          !(isRepository && std::ranges::count(recordFolders, name) > 0))
        readRepositoriesIn(folder / name,
                           name == "modules" || folder.name() == "worktrees" ? tree : tree / name);
  }

  void addLinkedHooks(const Path& folder) {
    for (const FolderEntry& entry : listing(real(folder)))
      if (entry.kind == FileKind::Link)
        found_.push_back(folder / entry.name);
  }

  void readUserSettings() {
    const std::optional<Path> folder = pathVariable(resolver_.files(), "XDG_CONFIG_HOME");
    if (const std::optional<Path> named = pathVariable(resolver_.files(), "GIT_CONFIG_GLOBAL"))
      readSettings(*named);
    if (folder || home_)
      readSettings((folder ? *folder : *home_ / ".config") / "git/config");
    if (home_)
      readSettings(*home_ / ".gitconfig");
  }

  GitLeads take() {
    for (const Path& file : found_)
      resolve(file);
    return {std::move(found_), std::move(workTrees_), std::move(templateHooks_)};
  }

private:
  /// An earlier command could have shut a folder, to hide from this launch what lies in it.
  Resolution resolve(const Path& path) const {
    Resolution target = resolver_.resolve(path);
    if (target.status.kind == FileKind::Unknown && project_.contains(target.real))
      throw Error("the project guard cannot examine " + printable(target.real.text()) +
                  ", which Git obeys\n  let yourself search its folders with chmod u+rx, or pass "
                  "--unguarded");
    return target;
  }

  std::vector<FolderEntry> listing(const Path& folder) const {
    return resolver_.files().list(folder).value_or(std::vector<FolderEntry>());
  }

  Path real(const Path& path) {
    Resolution target = resolve(path);
    if (!target.links.empty() && target.status.kind != FileKind::Absent)
      found_.push_back(path);
    return std::move(target.real);
  }

  std::string contentsOf(const Path& file) const {
    std::string text = resolver_.files().head(file, usualSettingsBytes);
    return text.size() < usualSettingsBytes ? text
                                            : resolver_.files().head(file, mostSettingsBytes);
  }

  Path place(std::string_view text, const Path& folder) const {
    if (home_ && text.starts_with("~/"))
      return *home_ / text.substr(2);
    return Path::parse(text, resolver_.files().target()).value_or(folder / text);
  }

  void include(const Path& file, int depth) {
    if (std::ranges::find(found_, file) != found_.end() || depth == deepestInclude)
      return;
    found_.push_back(file);
    readSettings(file, depth + 1);
  }

  /// Husky's hooks in `_` each run the file of their name in the folder above.
  void addHooksFolder(const Path& folder) {
    if (!folder.contains(tree_))
      found_.push_back(folder.name() == "_" && folder.parent() != tree_ ? folder.parent() : folder);
    addLinkedHooks(folder);
  }

  void addTemplate(const Path& folder) {
    if (folder.contains(project_))
      return;
    found_.push_back(folder);
    const Path hooks = real(folder / "hooks");
    for (const auto& [name, kind] : listing(hooks)) {
      if (kind == FileKind::File && !name.ends_with(".sample")) {
        templateHooks_.push_back({name, false, contentsOf(hooks / name)});
      } else if (const std::optional<Path> target =
                     Path::parse(resolver_.files().linkText(hooks / name).value_or(""))) {
        // A relative link would lead elsewhere from each repository.
        templateHooks_.push_back({name, true, target->text()});
        found_.push_back(*target);
      }
    }
  }

  void addScriptsOf(std::string command) {
    std::ranges::replace_if(
        command, [](char letter) { return letter == '"' || letter == '\'' || letter == '!'; }, ' ');
    for (const std::string_view word : split(command, ' '))
      if (Path file = place(word, tree_); resolve(file).status.kind == FileKind::File)
        found_.push_back(std::move(file));
  }

  const Path& project_;
  Path tree_; ///< Of the repository being read.
  Resolver& resolver_;
  std::optional<Path> home_;
  std::vector<Path> found_;
  std::vector<Path> workTrees_;
  std::vector<TemplateHook> templateHooks_;
};

} // namespace

GitLeads followGitSettings(const Path& gitdir, const Path& tree, Resolver& resolver) {
  Follower follower(tree, resolver);
  follower.readUserSettings();
  follower.readRepository(gitdir);
  for (const char* folder : {"modules", "worktrees"})
    follower.readRepositoriesIn(gitdir / folder, tree);
  return follower.take();
}

} // namespace ral
