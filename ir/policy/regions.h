#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Grants without their nesting: the outermost scope of each permission, sorted by path.
struct Regions {
  std::vector<Grant> read, write;
  std::vector<Grant> runDirs, runFiles; ///< Only as far as they may also be read.
};

Regions regionsOf(std::vector<Grant> grants);

/// Subtrees, matched in every spelling that folds to theirs.
class FoldedScopes {
public:
  explicit FoldedScopes(Fold fold) : fold_(fold) {}
  FoldedScopes(Fold fold, const std::vector<Grant>& scopes);

  void add(const Path& scope);
  bool covers(const Path& path) const;
  /// True if a scope lies at or beneath `path`.
  bool reachedThrough(const Path& path) const;

private:
  Fold fold_;
  PathTree<bool> scopes_;
  bool empty_ = true;
};

Path foldedPath(const Path& path, Fold fold);
NamePattern foldedPattern(NamePattern pattern, Fold fold);

/// Whether `path` is, or lies beneath, an entry somewhere beneath `under` whose name fits.
bool fitsBeneath(const NamePattern& pattern, const Path& under, const Path& path);

} // namespace ral
