#include "runtime/linux/supervisor/git/git_guard.h"

#include "runtime/linux/supervisor/loose_spelling.h"
#include "runtime/linux/system/calls.h"

#include <sys/stat.h>

namespace ral {

GitGuard::GitGuard(const Supervision& supervision) : roots_(supervision.gitRoots), files_(roots_) {
  for (const GitRoot& root : roots_)
    looseRoots_.push_back({loosePath(root.path), root.isGitdir});
}

GitPlace GitGuard::placeOf(const Path& path) const {
  if (roots_.empty())
    return {};
  const GitPlace exact = gitPlaceOf(roots_, path);
  const GitPlace loose = gitPlaceOf(looseRoots_, loosePath(path));
  return loose != exact && foldsCase(path) ? loose : exact;
}

void GitGuard::noteMaking(const Path& folder) {
  if (folder.parent().name() != "worktrees")
    return;
  const std::scoped_lock lock(mutex_);
  ownRecords_.insert(folder);
}

bool GitGuard::isOthersRecord(const Path& path) {
  if (path.text().find("/worktrees") == std::string::npos)
    return false;
  const std::scoped_lock lock(mutex_);
  for (Path record = path; placeOf(record).zone >= GitZone::Repository; record = record.parent()) {
    if (record.parent().name() != "worktrees" || ownRecords_.contains(record))
      continue;
    const Descriptor file =
        openAt(AT_FDCWD, (record / "gitdir").c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
    if (!file || !S_ISREG(identityAt(file.get()).mode))
      continue;
    const std::string text = readAll(file.get(), "a worktree's record", 1U << 16U);
    if (placeOf((text.starts_with('/') ? Path() : record) / text).zone == GitZone::Unguarded)
      return true;
  }
  return false;
}

} // namespace ral
