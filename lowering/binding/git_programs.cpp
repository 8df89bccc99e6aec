#include "lowering/binding/git_programs.h"

#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "ir/policy/git/settings.h"

#include <algorithm>
#include <array>

namespace ral {
namespace {

constexpr std::size_t usualSettingsBytes = 8192;
constexpr std::size_t mostSettingsBytes = std::size_t{16} << 20U;
constexpr int deepestInclude = 10; // As in Git.
constexpr std::array<std::string_view, 11> programKeys{
    "core.editor",     "core.fsmonitor",  "core.sshcommand", "diff.external",
    "diff.*.command",  "diff.*.textconv", "filter.*.clean",  "filter.*.process",
    "filter.*.smudge", "hook.*.command",  "merge.*.driver"};

class Follower {
public:
  Follower(const Path& tree, Resolver& resolver)
      : tree_(tree), resolver_(resolver), home_(homeOf(resolver.files())) {}

  void readSettings(const Path& file, int depth = 0) {
    const std::string text = contentsOf(real(file));
    for (const auto& [key, subsection, value] :
         parseGitSettings(text).value_or(std::vector<GitSetting>())) {
      if (key == "include.path" || key == "includeif.*.path")
        include(place(value, file.parent()), depth);
      else if (key == "extensions.worktreeconfig" && depth == 0)
        readSettings(file.parent() / "config.worktree", 1);
      else if (key == "core.hookspath")
        addHooksFolder(place(value, tree_));
      else if (std::ranges::find(programKeys, key) != programKeys.end())
        addScriptsOf(value);
    }
  }

  void addLinkedHooks(const Path& folder) {
    for (const FolderEntry& entry :
         resolver_.files().list(real(folder)).value_or(std::vector<FolderEntry>()))
      if (entry.kind == FileKind::Link)
        found_.push_back(folder / entry.name);
  }

  void readUserSettings() {
    const std::optional<Path> folder = pathVariable(resolver_.files(), "XDG_CONFIG_HOME");
    if (folder || home_)
      readSettings((folder ? *folder : *home_ / ".config") / "git/config");
    if (home_)
      readSettings(*home_ / ".gitconfig");
  }

  std::vector<Path> take() { return std::move(found_); }

private:
  Path real(const Path& path) {
    Resolution target = resolver_.resolve(path);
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

  void addScriptsOf(std::string command) {
    std::ranges::replace_if(
        command, [](char letter) { return letter == '"' || letter == '\''; }, ' ');
    for (const std::string_view word : split(command, ' '))
      if (Path file = place(word, tree_); resolver_.resolve(file).status.kind == FileKind::File)
        found_.push_back(std::move(file));
  }

  const Path& tree_;
  Resolver& resolver_;
  std::optional<Path> home_;
  std::vector<Path> found_;
};

} // namespace

std::vector<Path> filesGitObeys(const Path& gitdir, const Path& tree, Resolver& resolver) {
  Follower follower(tree, resolver);
  follower.readSettings(gitdir / "config");
  follower.addLinkedHooks(gitdir / "hooks");
  follower.readUserSettings();
  return follower.take();
}

} // namespace ral
