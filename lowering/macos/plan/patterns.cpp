#include "lowering/macos/plan/patterns.h"

#include "ir/policy/regions.h"

namespace ral::macos {

std::vector<HeldPattern> heldPatternsOf(const BoundPolicy& bound, Fold fold) {
  const std::vector<Grant> trees = regionsOf(bound.grants()).write;
  const FoldedScopes writable(fold, trees);
  std::vector<HeldPattern> patterns;
  for (const Rule& rule : bound.policy().rules) {
    if (!isPattern(rule.kind) || rule.kind == RuleKind::GuardGitdir)
      continue;
    HeldPattern& held = patterns.emplace_back(HeldPattern{&rule});
    const Path under = foldedPath(rule.path, fold);
    // The guard must leave the project fit to work in.
    held.fixesFolders = !bound.policy().belongsToGuard(rule) && !under.isRoot() &&
                        writable.covers(rule.path.parent());
    if (held.fixesFolders || !(writable.covers(rule.path) || writable.reachedThrough(rule.path)))
      continue;
    for (const Grant& tree : trees)
      if (!under.contains(foldedPath(tree.path, fold)))
        held.alsoUnder.push_back(tree.path);
  }
  return patterns;
}

} // namespace ral::macos
