#pragma once

#include "ir/base/path.h"
#include "runtime/posix/descriptor.h"

#include <cstdint>
#include <fcntl.h>
#include <initializer_list>
#include <span>
#include <sys/types.h>

namespace ral {

/// `openat2`, close-on-exec. On failure the descriptor is empty and `errno` says why.
Descriptor openAt(int folder, const char* path, std::uint64_t flags, std::uint64_t resolve = 0);

/// A handle on `path` beneath `root`, reached through no link. With `O_NOFOLLOW` among `flags` the
/// last component may itself be one.
Descriptor openExactly(int root, const Path& path, int flags = 0);

/// `path` as a name relative to a root.
inline const char* beneathRoot(const Path& path) {
  return path.isRoot() ? "." : path.c_str() + 1;
}

/// `access` by the capabilities in effect: for root, `access` itself counts all that are permitted.
bool mayAccess(const std::string& path, int how);

/// False only for a user who is known to be barred from the machine-wide settings in `proc`.
bool ownsProcKnobs(int proc);

/// Empty on failure.
std::string readLinkAt(int folder, const std::string& path);
std::string readFileAt(int folder, const std::string& path);

/// `fork` with `clone` flags. The child must leave by `exec` or `_exit`.
pid_t forkWith(unsigned long flags);
/// The status that `waitpid` gives.
int waitFor(pid_t child);

/// Closes every descriptor but the standard three and those listed, where -1 stands for none.
void closeAllExcept(std::initializer_list<int> kept, std::span<const int> passed = {});

/// Lets go of the files behind `streams`, which then refer to `standIn`, so that nothing opened
/// later takes their numbers.
void releaseStreams(std::initializer_list<int> streams, int standIn);

/// An unnamed file that holds `contents`, ready to be read from its start.
Descriptor memoryFile(const char* name, std::string_view contents);

/// The form in which `exec` takes a list. It points into `strings`.
std::vector<char*> pointersTo(const std::vector<std::string>& strings);

/// Tells one file from the one that replaces it.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t birth = 0; ///< Inode numbers are reused.
  unsigned mode = 0;       ///< The type and the execute bits; 0 for no file.
  auto operator<=>(const FileIdentity&) const = default;
};

/// Does not follow a link in the last component. An empty `path` means `folder` itself.
/// Throws an `Error` where the failure says nothing of the file, such as a lack of memory.
FileIdentity identityAt(int folder, const char* path = "");

} // namespace ral
