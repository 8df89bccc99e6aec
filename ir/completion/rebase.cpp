#include "ir/completion/rebase.h"

#include "ir/policy/anchors.h"

namespace ral {

Anchor parentAnchorOf(const Anchors& anchors, Anchor anchor) {
  if (anchor == Anchor::Scratch)
    return enclosingAnchor(anchors, anchors[anchor]);
  if (anchor == Anchor::Gitdir)
    return Anchor::Cwd;
  return xdgFolderOf(anchor) ? Anchor::Home : anchor;
}

void rebase(Projection& projection, const Path& cwd, const Path& home, const Path& tempdir) {
  const Anchors from = projection.policy.anchors;
  Anchors& to = projection.policy.anchors;
  const auto move = [&](Anchor anchor, Path& path) {
    if (from[anchor] != to[anchor])
      path = to[anchor] / path.relativeTo(from[anchor]);
  };
  to = defaultAnchors(cwd, home, tempdir);
  to[Anchor::Scratch] = from[Anchor::Scratch];
  move(parentAnchorOf(from, Anchor::Scratch), to[Anchor::Scratch]);
  for (Rule& rule : projection.policy.rules)
    move(rule.anchor, rule.path);
  for (Grant& grant : projection.grants)
    move(grant.anchor, grant.path);
}

void moveGitdir(Policy& policy, const Path& folder) {
  for (Rule& rule : policy.rules)
    if (rule.anchor == Anchor::Gitdir)
      rule.path = folder / rule.path.relativeTo(policy.anchors[Anchor::Gitdir]);
  policy.anchors[Anchor::Gitdir] = folder;
}

} // namespace ral
