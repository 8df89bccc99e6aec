#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// The machine that a policy is compiled for. Compilation asks nothing of any other.
class Host : public FileSystem {
public:
  virtual Arch arch() const = 0;
  virtual Path cwd() const = 0;
  virtual std::optional<Path> home() const = 0;
  virtual Path tempdir() const = 0;
};

/// How `target` folds the names of exclusions; null where it does not.
Fold foldOf(Target target);

} // namespace ral
