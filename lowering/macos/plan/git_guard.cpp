#include "lowering/macos/plan/git_guard.h"

#include "lowering/macos/plan/sbpl.h"

#include <set>

namespace ral::macos {
namespace {

using Filters = std::set<std::string>;

/// `repository` is the regular expression that leads from `root` to one.
void addRepositoryFiles(Filters& filters, const Path& root, const std::string& repository) {
  const std::string own = repository + "(/(modules|worktrees)(/[^/]+)+)?/";
  for (const char* name : {"(config|config\\.worktree|commondir|objects/info/(http-)?alternates)$",
                           "(hooks|branches)(/|$)"})
    filters.insert(regexBeneath(root, own + name));
  filters.insert(regexBeneath(root, repository + "/remotes(/|$)"));
  filters.insert(regexBeneath(root, repository + "/(modules|worktrees)(/[^/]+)?$"));
}

/// The records of the worktrees that lie outside the project, less their locks.
Filters otherWorktrees(const BoundPolicy& bound, const Path& gitdir) {
  const FileSystem& files = bound.resolver().files();
  Filters filters;
  for (const FolderEntry& entry :
       files.list(gitdir / "worktrees").value_or(std::vector<FolderEntry>())) {
    const Path record = gitdir / "worktrees" / entry.name;
    const std::string tree = files.head(record / "gitdir", 4096);
    if (!bound.policy().anchors[Anchor::Cwd].contains((tree.starts_with('/') ? Path() : record) /
                                                      tree))
      filters.insert("(require-all " + subpath(record) + R"( (require-not (regex "\\.lock$"))))");
  }
  return filters;
}

} // namespace

void denyGitFiles(std::string& profile, const BoundPolicy& bound,
                  const std::vector<HeldPattern>& patterns) {
  Filters obeyed;
  Filters records;
  for (const HeldPattern& held : patterns) {
    std::vector<Path> trees = held.alsoUnder;
    trees.push_back(held.rule->path);
    for (const Path& tree : held.rule->kind == RuleKind::GuardGit ? trees : std::vector<Path>()) {
      obeyed.insert(regexBeneath(tree, "(/[^/]+)*/\\.git$"));
      addRepositoryFiles(obeyed, tree, "(/[^/]+)*/[^/]*\\.git");
    }
  }
  for (const Rule& rule : bound.policy().rules) {
    if (rule.kind != RuleKind::GuardGitdir)
      continue;
    addRepositoryFiles(obeyed, rule.path, "");
    records.merge(otherWorktrees(bound, rule.path));
  }
  appendRules(profile, "What Git obeys", "deny file-write* file-write-data file-link",
              {obeyed.begin(), obeyed.end()});
  appendRules(profile, "Other worktrees' records", "deny file-write-unlink",
              {records.begin(), records.end()});
}

} // namespace ral::macos
