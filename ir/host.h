#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// A link, and what its text names. Debian's alternatives are passed through.
struct Signpost {
  std::string name;
  Path target;
};
inline constexpr std::string_view alternativesFolder = "/etc/alternatives";

/// The machine that a policy is compiled for. Compilation asks nothing of any other.
class Host : public FileSystem {
public:
  virtual Arch arch() const = 0;
  virtual Path cwd() const = 0;
  virtual std::optional<Path> home() const = 0;
  virtual Path tempdir() const = 0;

  /// The links in `folder`, less those whose text is the bare name of a neighbour.
  virtual std::vector<Signpost> signpostsIn(const Path& folder) const;
};

/// How `target` folds the names of exclusions; null where it does not.
Fold foldOf(Target target);

} // namespace ral
