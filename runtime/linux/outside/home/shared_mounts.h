#pragma once

#include "runtime/linux/system/calls.h"
#include "runtime/posix/state_folder.h"

#include <functional>

namespace ral {

/// A folder of the host, seen through changes that are kept elsewhere. `fsync` does nothing there,
/// since unmounting would otherwise sync the whole volume.
struct Overlay {
  Path lower;
  Path folder;      ///< In the state folder, taken as the root. It gets `upper`, `work` and `view`.
  std::string part; ///< The one entry of `lower` to show, if not all of it.
  FileIdentity identity = identityAt(AT_FDCWD, lower.c_str()); ///< Of `lower`, as seen outside.
};

/// A mount namespace that the running launches of one state folder share, and in which nothing
/// runs. It holds each overlay once, since two must not have the same upper folder. It lasts while
/// any of them does: each holds it open, and says where by a lock.
class SharedMounts {
public:
  /// `registry` is this launch's own open file in `state`, by which the caller keeps other launches
  /// from setting up meanwhile. With no `state`, nothing is shared and changes are kept in memory.
  SharedMounts(const StateFolder* state, int registry) : state_(state), registry_(registry) {}

  /// Calls `work` in a process that is inside, and has this one's memory and descriptors. False
  /// where no namespace can be made, or the running one cannot be reached.
  bool visit(const std::function<void()>& work);

  // The rest is for `work` to call.

  /// A detached mount of the overlay. Empty if these file systems cannot make one.
  Descriptor mountOf(const Overlay& overlay);
  /// Makes `place` a mount point in every sandbox that has `pins()`, running ones included, so that
  /// none can rename or remove it. Pin its parents first. False if it is gone, or a link.
  bool pin(const Path& place) const;
  /// A detached mount for a sandbox to keep out of sight.
  Descriptor pins() const;

  /// Adds what the sandbox's first process is to keep open until it ends.
  void addHandles(std::vector<int>& all) const;
  /// Keeps only the namespace open.
  void letGo() { pins_ = Descriptor(), root_ = Descriptor(), removed_.clear(); }

private:
  bool found(const std::function<void()>& work);
  bool join(const std::function<void()>& work);
  void openRoot();

  const StateFolder* state_;
  int registry_;
  Descriptor namespace_;
  Descriptor root_; ///< The state folder as it is seen inside, or a tmpfs.
  Descriptor pins_;
  std::vector<Descriptor> removed_;
};

/// False if another launch's lock on that byte is in the way.
bool tryLock(const Descriptor& registry, off_t byte, short type);
/// Launches of one state folder set up in turn, by a lock on byte 0.
void awaitTurn(const Descriptor& registry);
void endTurn(const Descriptor& registry);
void unlockAll(const Descriptor& registry);

/// The start of a lock on `registry`'s bytes in the range, held by another launch.
std::optional<off_t> lockOfAnother(int registry, off_t start, off_t length);

} // namespace ral
