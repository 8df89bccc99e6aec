#pragma once

#include "ir/policy/judge.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace ral {

/// Finds the rules that cover a path. `policy` must outlive it.
class RuleTree {
public:
  /// Leaves out bare names, and the files that they were found to be.
  explicit RuleTree(const Policy& policy);

  /// The deepest rule at or above `path` that `accepts`; of repeats, the first. Null if none.
  const Rule* deepest(const Path& path, llvm::function_ref<bool(const Rule&)> accepts) const;

private:
  PathTree<llvm::SmallVector<const Rule*, 1>> rules_;
};

} // namespace ral
