#pragma once

#include "ir/base/name_pattern.h"
#include "ir/base/resolver.h"
#include "ir/policy/fields/fields.h"

#include <array>
#include <cstdint>

namespace ral {

enum class Operation : std::uint8_t { Read, Write, Run };
inline constexpr std::array allOperations{Operation::Read, Operation::Write, Operation::Run};
inline constexpr std::array<std::string_view, 3> operationNames{"read", "write", "run"};
constexpr std::string_view nameOf(Operation operation) {
  return operationNames[static_cast<std::size_t>(operation)];
}

/// What a place is written relative to. `Root` is an absolute path.
enum class Anchor : std::uint8_t {
  Root,
  Cwd,
  Home,
  Tempdir,
  XdgConfig,
  XdgData,
  XdgCache,
  XdgState,
  XdgBin,
  Gitdir,
  Scratch
};
inline constexpr std::array<std::string_view, 11> anchorTags{
    "absolute",  "cwd",       "home",    "tempdir", "xdg-config", "xdg-data",
    "xdg-cache", "xdg-state", "xdg-bin", "gitdir",  "scratch"};
constexpr std::string_view tagOf(Anchor anchor) {
  return anchorTags[static_cast<std::size_t>(anchor)];
}

/// The real path of each anchor.
struct Anchors {
  std::array<Path, anchorTags.size()> paths;
  Path& operator[](Anchor anchor) { return paths[static_cast<std::size_t>(anchor)]; }
  const Path& operator[](Anchor anchor) const { return paths[static_cast<std::size_t>(anchor)]; }
};

enum class RuleKind : std::uint8_t {
  Read,
  Write,
  RunFile,
  RunDir,
  RunName,
  Floor, ///< Read by every layer.
  Deny,
  DenyWrite,
  DenyRunFile,
  DenyRunDir,
  DenyRunName,
  DenyMatch, ///< As `Deny`, for the entries at any depth beneath `path` that fit `pattern`.
  DenyWriteMatch,
  GuardGit,   ///< What Git obeys in the repositories beneath `path`: see git/places.h.
  GuardGitdir ///< Likewise, where `path` is itself one.
};
constexpr bool isExclusion(RuleKind kind) {
  return kind >= RuleKind::Deny;
}
constexpr bool isName(RuleKind kind) {
  return kind == RuleKind::RunName || kind == RuleKind::DenyRunName;
}
constexpr bool hides(RuleKind kind) {
  return kind == RuleKind::Deny || kind == RuleKind::DenyMatch;
}
constexpr bool stopsOnlyWriting(RuleKind kind) {
  return kind == RuleKind::DenyWrite || kind >= RuleKind::DenyWriteMatch;
}
/// It excludes names beneath its path, and not the path itself.
constexpr bool isPattern(RuleKind kind) {
  return kind >= RuleKind::DenyMatch;
}
constexpr bool guardsGit(RuleKind kind) {
  return kind >= RuleKind::GuardGit;
}

/// One frozen entry of one layer, before elaboration. An exclusion written through a link is two
/// rules: its written position and its target at freezing.
struct Rule {
  RuleKind kind = RuleKind::Read;
  std::uint8_t layer = 0;
  Anchor anchor = Anchor::Root; ///< What `path` moves with when the artifact is relocated.
  Path path;                    ///< Unused by a bare name.
  std::string name;             ///< Used only by a bare name.
  Origin origin;
  std::string spelling; ///< As a profile says it, such as "`dir `system".
  /// A built-in base's veto that the launching host drops if that shell is its `sh`.
  bool yieldsToSh = false;
  NamePattern pattern; ///< Used only by a `match`, whose `under` is `path`.
  bool copy = false;   ///< Of a `Read`: the command may change what it sees, in its own home.
  /// Of a copied file: while it holds a token it is not read, and the own home gets the rest.
  bool withholdsTokens = false;
};

/// `Protection`, `Self` and `Guard` layers hold only exclusions, and follow all the others.
enum class LayerRole : std::uint8_t { Base, Restriction, Protection, Self, Guard };
inline constexpr std::size_t maxLayers = 64; ///< Of a base and its restrictions: one bit each.

struct Layer {
  LayerRole role = LayerRole::Base;
  std::uint32_t source = 0; ///< Index into `Policy::sources`.
  /// False where the axis is "everything, less this layer's exclusions".
  bool limitsFs = false;
  bool limitsExec = false;
  /// The layer's allowances in the `scratch` place, where that is the sandbox's private `/tmp`:
  /// `Grant::Rights` bits.
  std::uint8_t privateScratch = 0;
  bool excludesScratchPrograms = false; ///< Nothing in the private `/tmp` may run.
  /// Its base or files, which choose the own home. Empty in a stack that has none.
  std::vector<std::string> madeFrom;
  Fields fields;
};

/// A link crossed at freezing, which the sandbox shows pointing where it pointed then.
struct FrozenLink {
  Link link;
  Anchor anchor = Anchor::Root;
  bool onFloor = false;
};

/// An entry of a profile that freezing made no rule of, kept so that `audit` can say why.
struct Omission {
  Origin origin;
  std::string spelling;
  std::string reason;
};

/// A frozen stack: all that the judge needs.
struct Policy {
  Target target = Target::Linux;
  Arch arch = Arch::X86_64;
  bool relocatable = false;
  bool allowHome = false;
  bool restrictsFs = false;   ///< The axis does not denote "everything".
  bool restrictsExec = false; ///< Likewise.
  Anchors anchors;
  std::vector<std::string> sources;
  std::vector<Layer> layers;
  std::vector<Rule> rules;
  std::vector<FrozenLink> links;
  std::vector<Omission> omissions;

  /// The meet of what the layers say in one field.
  template <class F>
  F field() const {
    F met;
    for (const Layer& layer : layers)
      met.meet(layer.fields.get<F>());
    return met;
  }
  bool offline() const { return !field<NetField>().permits(); }
  /// False for a stack that launches with no sandbox.
  bool confines() const;
  bool belongsToGuard(const Rule& rule) const {
    return layers[rule.layer].role == LayerRole::Guard;
  }
  std::string cite(Origin origin) const; ///< Raw text: pass it through `printable`.
};

/// One allowed scope of the whole stack's meet. Exclusions are not subtracted from it.
struct Grant {
  enum Rights : std::uint8_t { Read = 1, Write = 2, RunDir = 4, RunFile = 8 };
  enum class Basis : std::uint8_t { Rule, Floor, Startup };

  Path path;
  Anchor anchor = Anchor::Root;
  std::uint8_t rights = 0;
  Basis basis = Basis::Rule;
  Origin origin;
};

/// What a lowering is given: the stack, and its meet with support added. An axis that no layer
/// limits has a grant at the root. Bare names are not in `grants`, since they are found at launch.
struct Projection {
  Policy policy;
  std::vector<Grant> grants; ///< Sorted by path; nested scopes are kept.
  std::uint8_t privateScratch =
      0; ///< The `Grant::Rights` that the meet leaves in a private `/tmp`.
};

} // namespace ral
