#pragma once

#include "ir/policy/git/places.h"
#include "runtime/posix/descriptor.h"

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <sys/types.h>

namespace ral {

class Observer;

/// Where one of Git's vetted files is, or would be.
struct VettedName {
  GitRole role = GitRole::Free;
  Descriptor folder;
  Path path;
  const std::string* original = nullptr; ///< If set, only a copy of this passes.
};

/// Writes the files that are vetted. The command never holds one open for writing: it fills a file
/// of its own, and what passes is copied from that.
class VettedFiles {
public:
  explicit VettedFiles(std::span<const GitRoot> roots) : roots_(roots) {}

  /// `observer` hears of each draft that is refused.
  void reportTo(const Observer& observer) { observer_ = &observer; }

  /// Puts what `source` holds at `name`, if it passes. `flags` are those of `renameat2`. Returns 0
  /// or the error.
  int replace(const VettedName& name, const Descriptor& source, unsigned flags) const;
  /// For a command that writes `name` in place: a file that is vetted once it has been closed.
  /// `flags` are those of `open`. On failure `errno` says why.
  Descriptor openDraft(VettedName name, int flags, mode_t mode);
  /// Vets the drafts that have been closed, so that the command's next call finds them.
  void settleDrafts() {
    if (waiting_.load(std::memory_order_acquire))
      settleClosed();
  }

private:
  struct Draft {
    VettedFiles* owner;
    VettedName name;
    mode_t mode;
    Descriptor contents;
    Descriptor leased; ///< The file itself, if its readers are kept waiting.
  };

  static void* awaitClosing(void* draft);
  void settleClosed();
  void settle(Draft& draft) const;
  /// Leaves in `contents` what is to be put in place.
  bool passes(const VettedName& name, std::string& contents) const;

  std::span<const GitRoot> roots_;
  const Observer* observer_ = nullptr;
  std::mutex mutex_;
  std::list<std::shared_ptr<Draft>> drafts_;
  std::atomic<bool> waiting_ = false;
};

} // namespace ral
