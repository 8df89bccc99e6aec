#pragma once

#include "lowering/linux/plan/layout.h"

#include <map>
#include <set>

namespace ral {

/// The excluded names that the command must not make, and the folders on the way to them.
class GuardedNames {
public:
  enum class Standing : std::uint8_t { Free, OnTheWay, Excluded };

  explicit GuardedNames(const std::vector<Hold>& holds);

  /// False for nearly every name, which spares finding out which folder it is in.
  bool mayConcern(std::string_view name) const;
  /// `foldsCase` is whether the volume takes variants of a name for the name.
  Standing standingOf(const Path& path, bool foldsCase) const;

private:
  std::map<Path, Standing> exact_;
  std::map<std::string, Standing> loose_;
  std::set<std::string> names_;
};

/// Whether the volume takes variants of a name in `folder` for that name.
bool foldsCase(int folder);

/// The same for all names that some Linux volume takes for one another, and for a few more.
std::string looseSpelling(std::string_view name);

} // namespace ral
