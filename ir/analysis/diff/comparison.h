#pragma once

#include "ir/analysis/classes.h"
#include "ir/analysis/diff.h"
#include "ir/analysis/rule_tree.h"

namespace ral {

/// One of two policies, which must outlive it.
struct Side {
  Side(const Policy& compared, bool newer, const std::vector<RequestClass>& classes);

  Responsible cite(const Rule& rule) const;
  Responsible cite(Origin origin, std::string spelling = {}, bool excludes = false) const;

  const Policy& policy;
  bool isNew;
  Judge judge;
  RuleTree rules;
  /// For each class, by operation. Judged in one pass, since a large judge misses the cache.
  std::vector<std::array<bool, allOperations.size()>> permitted;
};

/// One direction of a diff: what `wider` permits and `narrower` refuses.
struct Comparison {
  const Side& wider;
  const Side& narrower;
  const std::vector<RequestClass>& classes;
  const std::vector<RequestClass>& matched; ///< Empty where patterns can make no difference.

  bool differs(Operation operation, const Path& request) const;
  bool differs(Operation operation, std::size_t classIndex) const;
  /// The exclusion that refuses a request, else the allowance that permits it, else the layer that
  /// lacks one.
  Responsible blame(Operation operation, const Path& request) const;
  /// A change in this direction, with `request` as its example.
  Change change(Change::Subject subject, Operation operation, const Path& request) const;
};

/// The layer of `in` that stands where `layer` does in `of`: the one from the same file, else the
/// one at the same height of an equally high stack.
std::optional<std::size_t> counterpart(const Policy& of, std::size_t layer, const Policy& in);

/// Whether the two exclude the same patterns in the same places.
bool samePatterns(const Policy& a, const Policy& b);

/// What changed between two stacks, taking their paths as they stand.
std::vector<Change> compare(const Projection& before, const Projection& after);
/// Likewise for two relocatable stacks, on any host that launches them.
std::vector<Change> compareRelocatable(const Projection& before, const Projection& after);

/// Each appends its changes in the order of `Diff::changes`.
void compareRegions(const Comparison& comparison, Operation operation,
                    std::vector<Change>& changes);
void comparePatterns(const Comparison& comparison, Operation operation,
                     std::vector<Change>& changes);
void compareNames(const Comparison& comparison, std::vector<Change>& changes);

} // namespace ral
