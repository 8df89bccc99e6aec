#include "runtime/linux/supervisor/git/vetted_files.h"

#include "ir/base/error.h"
#include "ir/policy/git/vetting.h"
#include "runtime/linux/supervisor/caller.h"
#include "runtime/linux/supervisor/hard_links.h"
#include "runtime/linux/supervisor/loose_spelling.h"
#include "runtime/linux/supervisor/observer.h"

#include <csignal>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::size_t mostBytes = std::size_t{1} << 30U;
constexpr std::size_t mostDrafts = 64;

Descriptor reopen(const Descriptor& file, int flags) {
  return Descriptor(open(ProcFiles::entryOf(file).c_str(), flags | O_CLOEXEC));
}

/// Returns 0 or the error. The guard lets the command do nothing with a passing name.
int install(const Descriptor& folder, const std::string& name, std::string_view contents,
            mode_t mode, unsigned flags, timespec changed = {0, UTIME_OMIT}) {
  const std::string passing = passingName();
  const Descriptor file(
      openat(folder.get(), passing.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file)
    return errno;
  fchmod(file.get(), (mode & 0777) | S_IRUSR); // Some volumes have no modes.
  // Git compares the time of its index with that of each file.
  const timespec times[] = {{0, UTIME_OMIT}, changed};
  if (writeAll(file.get(), contents) && futimens(file.get(), times) == 0 &&
      syscall(SYS_renameat2, folder.get(), passing.c_str(), folder.get(), name.c_str(), flags) == 0)
    return 0;
  const int error = errno;
  unlinkat(folder.get(), passing.c_str(), 0);
  return error;
}

/// Git reads its list of steps as soon as the editor has gone, with no call that is trapped, so a
/// lease makes it wait. The lease's signal is one that does nothing.
Descriptor leaseOf(const VettedName& name) {
  Descriptor file(openat(name.folder.get(), std::string(name.path.name()).c_str(),
                         O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (file &&
      (fcntl(file.get(), F_SETSIG, SIGURG) != 0 || fcntl(file.get(), F_SETLEASE, F_WRLCK) != 0))
    file.close();
  return file;
}

std::string settingsAt(const Descriptor& folder, const std::string& name) {
  const Descriptor file(
      openat(folder.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file && errno != ENOENT && errno != ELOOP)
    failSystem("read Git's settings");
  return file && S_ISREG(identityAt(file.get()).mode)
             ? readAll(file.get(), "Git's settings", mostBytes)
             : "";
}

} // namespace

bool VettedFiles::passes(const VettedName& name, std::string& contents) const {
  if (name.original)
    return contents == *name.original;
  std::string earlier;
  if (name.role == GitRole::Settings) {
    earlier = settingsAt(name.folder, std::string(name.path.name()));
    if (name.path.text().find("/modules/") != std::string::npos)
      contents = withoutNewWorkTree(contents, earlier);
  } else if (name.role == GitRole::Index) {
    earlier = settingsAt(name.folder, "config");
    if (loosePath(name.path).parent().parent().name() == "worktrees")
      earlier += "\n\n" + settingsAt(name.folder, "../../config");
  }
  return passesVetting(name.role, contents, earlier, roots_, name.path);
}

int VettedFiles::replace(const VettedName& name, const Descriptor& source, unsigned flags) const {
  const Descriptor file = reopen(source, O_RDONLY);
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0)
    return errno;
  errno = EFBIG;
  std::string contents = readAll(file.get(), "a file of Git's", mostBytes);
  return passes(name, contents) ? install(name.folder, std::string(name.path.name()), contents,
                                          status.st_mode, flags, status.st_mtim)
                                : EACCES;
}

Descriptor VettedFiles::openDraft(VettedName name, int flags, mode_t mode) {
  const auto draft =
      std::make_shared<Draft>(Draft{this, std::move(name), mode, memoryFile("draft", "")});
  const bool exists =
      identityAt(draft->name.folder.get(), std::string(draft->name.path.name()).c_str()).mode != 0;
  if (exists && draft->name.role == GitRole::Todo && !(draft->leased = leaseOf(draft->name)))
    return {};
  // The lock goes when the last copy of this descriptor is closed.
  Descriptor handed = reopen(draft->contents, flags & (O_ACCMODE | O_APPEND));
  if (!handed || flock(handed.get(), LOCK_EX) != 0)
    return {};
  const std::scoped_lock lock(mutex_);
  auto share = std::make_unique<std::shared_ptr<Draft>>(draft);
  pthread_t thread{};
  if (const int error = drafts_.size() == mostDrafts
                            ? ENFILE
                            : pthread_create(&thread, nullptr, awaitClosing, share.get())) {
    errno = error;
    return {};
  }
  static_cast<void>(share.release());
  pthread_detach(thread);
  drafts_.push_back(draft);
  waiting_ = true;
  return handed;
}

void* VettedFiles::awaitClosing(void* draft) {
  const std::unique_ptr<std::shared_ptr<Draft>> share(static_cast<std::shared_ptr<Draft>*>(draft));
  while (flock((*share)->contents.get(), LOCK_EX) != 0 && errno == EINTR) {
  }
  (*share)->owner->settleClosed();
  return nullptr;
}

void VettedFiles::settleClosed() {
  const std::scoped_lock lock(mutex_);
  drafts_.remove_if([&](const std::shared_ptr<Draft>& draft) {
    if (flock(draft->contents.get(), LOCK_EX | LOCK_NB) != 0)
      return false;
    settle(*draft);
    return true;
  });
  waiting_ = !drafts_.empty();
}

/// The writer can no longer be told of a refusal, so its work is kept under a name that Git
/// ignores.
void VettedFiles::settle(Draft& draft) const {
  const Descriptor leased = std::move(draft.leased);
  const std::string name(draft.name.path.name());
  try {
    std::string contents = readAll(draft.contents.get(), "a file of Git's", mostBytes);
    const bool passed = passes(draft.name, contents);
    if (!passed && observer_)
      observer_->observeGuarded(nullptr, draft.name.path);
    if (leased && ftruncate(leased.get(), 0) == 0 && passed && writeAll(leased.get(), contents))
      return;
    install(draft.name.folder, passed ? name : name + ".refused", contents, draft.mode, 0);
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is too large, so nothing is written.
  }
}

} // namespace ral
