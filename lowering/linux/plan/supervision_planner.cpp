#include "lowering/linux/plan/supervision_planner.h"

#include <algorithm>
#include <set>

namespace ral {
namespace {

using Kind = SupervisedName::Kind;
using Level = Supervision::Level;

Kind kindOf(const Rule& rule) {
  if (rule.kind == RuleKind::Deny || rule.kind == RuleKind::DenyMatch)
    return Kind::Hidden;
  return stopsOnlyWriting(rule.kind) ? Kind::ReadOnly : Kind::NoExec;
}

void superviseBeneath(Site& site, const Path& path, bool writable, Supervision& supervision) {
  constexpr unsigned unwritable = Site::Hidden | Site::ReadOnly;
  if (!writable && site.has(unwritable))
    return;
  if (writable && site.has(unwritable | Site::ExclusionLink)) {
    const Kind kind = site.has(Site::ReadOnly) ? Kind::ReadOnly : Kind::Link;
    supervision.names.push_back({site.has(Site::Hidden) ? Kind::Hidden : kind, path});
    supervision.raiseTo(Level::Writes);
    site.marks &= ~unwritable;
  }
  site.beneath = 0;
  for (auto& [name, child] : site.children) {
    superviseBeneath(child, path / name, writable || site.has(Site::Write), supervision);
    site.beneath |= child.marks | child.beneath;
  }
}

/// The host can put a file where a link now stands on the way to an exclusion.
void addWrittenPositions(const BoundPolicy& bound, Supervision& supervision) {
  std::set<Path> links;
  for (const SupervisedName& name : supervision.names)
    if (name.kind == Kind::Link)
      links.insert(name.path);
  for (const auto* exclusions : {&bound.exclusions(), &bound.patterns()}) {
    for (const auto& [index, target] : *exclusions) {
      const Rule& rule = bound.policy().rules[index];
      if (std::ranges::any_of(target.links,
                              [&](const Link& link) { return links.contains(link.at); }))
        supervision.names.push_back(
            {kindOf(rule), rule.path,
             isPattern(rule.kind) ? std::optional(rule.pattern) : std::nullopt});
    }
  }
}

void addPatterns(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
                 Supervision& supervision) {
  const auto add = [&](const Rule& rule, const Path& under) {
    const unsigned withheld = kindOf(rule) == Kind::Hidden ? Grant::Read : Grant::Write;
    if ((bound.judge().supportedRights(under) & withheld) == 0 &&
        !tree.mark(under, 0).holds(withheld))
      return;
    supervision.names.push_back({kindOf(rule), under, rule.pattern});
    if (guardsGit(rule.kind))
      supervision.gitRoots.push_back({under, rule.kind == RuleKind::GuardGitdir});
    supervision.raiseTo(Level::Writes);
  };
  for (const auto& [rule, under] : bound.patterns())
    add(bound.policy().rules[rule], under.real);
  for (const auto& [index, alias] : request.aliases)
    if (const Rule& rule = bound.policy().rules[index]; isPattern(rule.kind))
      add(rule, alias);
}

} // namespace

void superviseInWritableTrees(SiteTree& tree, Supervision& supervision) {
  superviseBeneath(tree.root(), Path(), false, supervision);
}

void planSupervision(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
                     Layout& layout) {
  Supervision& supervision = layout.supervision;
  addWrittenPositions(bound, supervision);
  addPatterns(tree, bound, request, supervision);
  for (const Rule& rule : bound.policy().rules)
    if (rule.kind == RuleKind::DenyRunName)
      supervision.vetoes.push_back(rule.name);

  supervision.gitWorkTrees = bound.gitWorkTrees();
  supervision.templateHooks = bound.templateHooks();

  const bool trustsMasks = request.masksOnly && request.engine != Engine::Landlock;
  for (const SupervisedName& name : supervision.names) {
    if (name.kind == Kind::Hidden && (name.pattern || !trustsMasks))
      supervision.raiseTo(Level::Opens);
    supervision.trapsRuns |= name.kind == Kind::NoExec;
  }
  // Only the launcher can make an allowance, and a write must never reach a file that was replaced.
  const auto isWrittenFile = [](const Mount& mount) { return mount.writable && !mount.folder; };
  if (!layout.creatable.empty() || std::ranges::any_of(layout.mounts, isWrittenFile))
    supervision.raiseTo(Level::Writes);
  supervision.trapsRuns |= supervision.level == Level::Opens || !supervision.vetoes.empty();
  if (supervision.actsForCommand() && !setFree(supervision, Path() / "dev"))
    supervision.freeFolders.push_back(Path() / "dev/pts");
}

bool setFree(Supervision& supervision, const Path& folder) {
  const bool free = std::ranges::none_of(supervision.names, [&](const SupervisedName& name) {
    return folder.contains(name.path) || name.path.contains(folder);
  });
  if (free)
    supervision.freeFolders.push_back(folder);
  return free;
}

} // namespace ral
