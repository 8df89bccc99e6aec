#pragma once

#include "lowering/linux/plan/supervision.h"
#include "runtime/linux/supervisor/git/vetted_files.h"

#include <set>

namespace ral {

/// What the supervisor's threads share in order to hold the project guard's rules for Git.
class GitGuard {
public:
  explicit GitGuard(const Supervision& supervision);

  /// Where a volume on the way takes variants of a name for the name, so does this.
  GitPlace placeOf(const Path& path) const;
  VettedFiles& files() { return files_; }

  /// Notes a folder that the command makes, in case it is the record of a worktree.
  void noteMaking(const Path& folder);
  /// Whether `path` belongs to the record of a worktree that lies outside the project, which Git
  /// cannot see and so would prune.
  bool isOthersRecord(const Path& path);

private:
  std::span<const GitRoot> roots_;
  std::vector<GitRoot> looseRoots_;
  VettedFiles files_;
  std::mutex mutex_;
  std::set<Path> ownRecords_;
};

} // namespace ral
