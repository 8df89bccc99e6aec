#pragma once

#include "ir/policy/policy.h"

#include <map>
#include <set>

namespace ral {

/// What may be suggested on the machine that a report came from.
class Territory {
public:
  explicit Territory(const Anchors& anchors);

  /// Why no allowance for `path` is ever suggested; empty if one may be.
  std::string objection(const Path& path) const;

  /// Whether `path` is in the host's `/tmp`, and not in a home or a project that lies there.
  bool isTemporary(const Path& path) const;

  /// Whether `path` is in the project's Git directory, where that lies outside the project.
  bool isInRepository(const Path& path) const;

  /// The selector that shows a settings file less its tokens; empty if there is none.
  std::string_view selectorOf(const Path& path) const;

  /// The package that `path` is one file or one version of, as far as its tool's folder reaches.
  Path packageOf(const Path& path, bool folder, Operation operation) const;

  /// The outermost folder around `path` that belongs to one tool and holds no credential: the
  /// furthest that an allowance for it may be widened. `path` itself if there is none.
  Path toolFolder(const Path& path) const;

private:
  Path home_, project_, repository_;
  std::map<Path, std::string_view> settings_;
  std::set<Path> credentials_;
  std::set<Path> shared_; ///< Folders that many tools share.
};

} // namespace ral
