#pragma once

#include "ir/base/path_tree.h"
#include "ir/policy/git/places.h"
#include "ir/policy/policy.h"

namespace ral {

/// Maps every spelling of a file name that a volume treats alike to one string.
using Fold = std::string (*)(std::string_view name);

using LayerSet = std::uint64_t;
using RuleIndex = std::uint32_t;
inline constexpr RuleIndex noRule = ~RuleIndex{0};

/// Running reads, looking down. A scope is in the `exec` meet from the first layer that names it
/// until the first that does not support it, and those are the layers that read it.
constexpr LayerSet readersOf(LayerSet naming, LayerSet supporting) {
  const auto below = [](LayerSet layers) { return (layers & (~layers + 1)) - 1; };
  return ~below(naming) & below(~supporting);
}

/// Both kinds of evidence about one request.
struct Decision {
  LayerSet lacking = 0;         ///< The layers that do not support it.
  RuleIndex exclusion = noRule; ///< The first rule that excludes it.
  /// The permission that `lacking` is about: `Read` for a program that may run but not be read.
  Operation missing = Operation::Read;

  bool supported() const { return lacking == 0; }
  bool excluded() const { return exclusion != noRule; }
  bool permitted() const { return supported() && !excluded(); }
};

/// Answers requests for real paths in time proportional to their depth.
class Judge {
public:
  /// `fold` widens exclusions only; null matches them as stored.
  explicit Judge(const Policy& policy, Fold fold = nullptr);

  /// Takes in a rule that was appended to the policy. `RunName` rules mean nothing until the file
  /// they name is added as a `RunFile`.
  void add(const Rule& rule, RuleIndex index);

  /// Leaves `real`, and what is beneath it, to the layers' own allowances.
  void leaveOutOfFloor(const Path& real) { allowances_[real].floorGap = true; }

  Decision decide(Operation operation, const Path& real) const;
  /// For a request made through links: one that fits a pattern is excluded, wherever it leads.
  Decision decide(Operation operation, const Resolution& subject) const;
  bool permits(Operation operation, const Path& real) const {
    return decide(operation, real).permitted();
  }
  /// The `Grant::Rights` that every layer supports at `real`, whatever excludes them.
  std::uint8_t supportedRights(const Path& real) const;
  bool onFloor(const Path& real) const { return support(real).floor; }

private:
  struct Allowances {
    LayerSet read = 0, write = 0, runDir = 0, runFile = 0;
    bool floor = false, floorGap = false;
  };
  struct Exclusions {
    RuleIndex access = noRule, write = noRule, runDir = noRule, runFile = noRule;
  };
  struct Match { ///< Folded.
    RuleIndex rule;
    bool hides;
    Path under;
    NamePattern pattern;
  };

  Allowances support(const Path& real) const;
  RuleIndex exclusion(Operation operation, const Path& real) const;
  RuleIndex matching(Operation operation, const Path& path) const;
  RuleIndex matchingFolded(Operation operation, const Path& path) const;
  Path folded(const Path& path) const;
  std::string vetoKey(std::string_view name) const;

  Target target_;
  Fold fold_;
  LayerSet limitFs_ = 0;
  LayerSet limitExec_ = 0;
  PathTree<Allowances> allowances_;
  PathTree<Exclusions> exclusions_;
  PathTree<std::vector<std::uint32_t>> matchesUnder_; ///< Indices into `matches_`.
  std::vector<Match> matches_;
  std::vector<GitRoot> gitRoots_; ///< Folded.
  RuleIndex gitRule_ = noRule;
  std::unordered_map<std::string, RuleIndex> vetoes_;
};

} // namespace ral
