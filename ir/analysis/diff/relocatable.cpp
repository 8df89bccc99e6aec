#include "ir/analysis/diff/comparison.h"
#include "ir/completion/rebase.h"
#include "ir/host.h"
#include "ir/policy/anchors.h"

#include <set>

namespace ral {
namespace {

/// Begins the name of a made-up root. No rule's path holds this byte, which is not Unicode.
constexpr char mark = '\xff';

/// The floor is the launching host's, so it is no part of what a relocatable stack says.
Projection withFloorOf(const Projection& floorFrom, const Projection& projection) {
  Projection core{.policy = projection.policy, .privateScratch = projection.privateScratch};
  Policy& policy = core.policy;
  std::erase_if(policy.rules, [](const Rule& rule) { return rule.kind == RuleKind::Floor; });
  for (const Rule& rule : floorFrom.policy.rules)
    if (rule.kind == RuleKind::Floor)
      policy.rules.emplace_back(rule).origin = {};
  return core;
}

/// Puts each anchor under a root of its own: where one happens to lie inside another, a rule about
/// the inner one may change nothing.
void moveApart(Projection& projection) {
  const auto apart = [&](Anchor anchor) {
    return Path() / (mark + std::string(tagOf(anchor))) / projection.policy.anchors[anchor].text();
  };
  rebase(projection, apart(Anchor::Cwd), apart(Anchor::Home), apart(Anchor::Tempdir));
}

/// Undoes `moveApart`.
Path together(const Path& path) {
  const std::string& text = path.text();
  return text.size() > 1 && text[1] == mark
             ? Path() / text.substr(std::min(text.find('/', 1), text.size()))
             : path;
}

bool allowsGitdir(const Rule& rule) {
  return rule.anchor == Anchor::Gitdir && !isExclusion(rule.kind);
}

/// Whether the stack permits `operation` on some path, or could through a bare name.
bool mayPermit(const Policy& policy, Operation operation) {
  const Judge judge(policy, foldOf(policy.target));
  if (judge.decide(operation, Path()).excluded())
    return false;
  return operation == Operation::Read || judge.permits(operation, Path()) ||
         std::ranges::any_of(policy.rules, [&](const Rule& rule) {
           return rule.kind == RuleKind::RunName ? operation == Operation::Run
                                                 : judge.decide(operation, rule.path).supported();
         });
}

/// A stack that permits everything but what `policy` excludes relative to `anchor`.
Projection exclusionsAt(Anchor anchor, const Policy& policy) {
  Policy only{.target = policy.target, .sources = policy.sources, .layers = {Layer{}}};
  for (const Rule& rule : policy.rules)
    if (rule.anchor == anchor && isExclusion(rule.kind))
      only.rules.emplace_back(rule).layer = 0;
  return {std::move(only)};
}

/// Collects the changes that appear only on some hosts, each once.
class PossibleChanges {
public:
  PossibleChanges(std::vector<Change>& changes, Target target)
      : changes_(changes), target_(target) {
    remember(0);
  }

  void add(std::vector<Change> found, const std::string& condition) {
    const std::size_t earlier = changes_.size();
    for (Change& change : found) {
      if (known_.contains(keyOf(change)))
        continue;
      change.possible = true;
      change.condition += (change.condition.empty() || condition.empty() ? "" : ", ") + condition;
      change.region = together(change.region);
      std::ranges::transform(change.except, change.except.begin(), together);
      const Path request = change.region / change.name;
      change.example =
          std::string(nameOf(change.operation)) + " " +
          (change.subject == Change::Subject::Name ? change.name : request.native(target_));
      changes_.push_back(std::move(change));
    }
    remember(earlier);
  }

private:
  using Key = std::tuple<bool, Operation, std::string, std::string, std::string>;
  static Key keyOf(const Change& change) {
    return {change.gained, change.operation, change.name, change.rule.citation,
            change.rule.spelling};
  }
  void remember(std::size_t from) {
    for (; from < changes_.size(); ++from)
      known_.insert(keyOf(changes_[from]));
  }

  std::vector<Change>& changes_;
  Target target_;
  std::set<Key> known_;
};

/// A launch also holds each exclusion where its own host has the anchor. That could be anywhere, so
/// only an exclusion with the same anchor stands in for it.
void addMovedExclusions(const Policy& before, const Policy& after, PossibleChanges& possible) {
  const auto add = [&](Anchor anchor, const std::string& condition) {
    std::vector<Change> found = compare(exclusionsAt(anchor, before), exclusionsAt(anchor, after));
    for (const bool gained : {true, false})
      for (const Operation operation : allOperations)
        if (!found.empty() && !mayPermit(gained ? after : before, operation))
          std::erase_if(found, [&](const Change& change) {
            return change.gained == gained && change.operation == operation;
          });
    possible.add(std::move(found), condition);
  };
  for (const XdgFolder& folder : xdgFolders)
    add(folder.anchor, "where " + std::string(folder.variable) + " moves it");
  add(Anchor::Gitdir, "where the Git directory is elsewhere");
}

/// Compares again without the rules that some launches drop, if either stack has any.
void addWithout(bool (*dropped)(const Rule&), const std::string& condition, Projection before,
                Projection after, PossibleChanges& possible) {
  if (std::erase_if(before.policy.rules, dropped) + std::erase_if(after.policy.rules, dropped) > 0)
    possible.add(compare(before, after), condition);
}

/// There the Git directory is outside `cwd`, so an allowance for it is no longer idle.
void addLinkedWorktree(Projection before, Projection after, PossibleChanges& possible) {
  const Path apart = Path() / (mark + std::string(tagOf(Anchor::Gitdir))) /
                     together(after.policy.anchors[Anchor::Gitdir]).text();
  moveGitdir(before.policy, apart);
  moveGitdir(after.policy, apart);
  possible.add(compare(before, after), "in a linked worktree");
}

} // namespace

std::vector<Change> compareRelocatable(const Projection& before, const Projection& after) {
  const Anchors& anchors = after.policy.anchors;
  Projection older = withFloorOf(after, before);
  rebase(older, anchors[Anchor::Cwd], anchors[Anchor::Home], anchors[Anchor::Tempdir]);
  std::vector<Change> changes = compare(older, after);

  PossibleChanges possible(changes, after.policy.target);
  Projection newer = withFloorOf(after, after);
  moveApart(older);
  moveApart(newer);
  possible.add(compare(older, newer), "");
  addMovedExclusions(older.policy, newer.policy, possible);
  addWithout([](const Rule& rule) { return rule.yieldsToSh; }, "where it is sh", older, newer,
             possible);
  if (std::ranges::any_of(older.policy.rules, allowsGitdir) ||
      std::ranges::any_of(newer.policy.rules, allowsGitdir))
    addLinkedWorktree(older, newer, possible);
  addWithout(allowsGitdir, "in a subfolder of a repository", std::move(older), std::move(newer),
             possible);
  std::ranges::stable_partition(changes, &Change::gained);
  return changes;
}

} // namespace ral
