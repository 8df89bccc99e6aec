#include "runtime/linux/system/calls.h"

#include "ir/base/error.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <linux/openat2.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {

Descriptor openAt(int folder, const char* path, std::uint64_t flags, std::uint64_t resolve) {
  open_how how{.flags = flags | O_CLOEXEC, .mode = 0, .resolve = resolve};
  return Descriptor(syscall(SYS_openat2, folder, path, &how, sizeof how));
}

Descriptor openExactly(int root, const Path& path, int flags) {
  return openAt(root, root == AT_FDCWD ? path.c_str() : beneathRoot(path), O_PATH | flags,
                RESOLVE_NO_SYMLINKS);
}

bool mayAccess(const std::string& path, int how) {
  return faccessat(AT_FDCWD, path.c_str(), how, AT_EACCESS) == 0;
}

bool ownsProcKnobs(int proc) {
  return faccessat(proc, "sys/kernel/core_pattern", W_OK, 0) == 0 || errno != EACCES;
}

std::string readLinkAt(int folder, const std::string& path) {
  char text[PATH_MAX];
  const ssize_t length = readlinkat(folder, path.c_str(), text, sizeof text);
  return {text, static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

std::string readFileAt(int folder, const std::string& path) {
  const Descriptor file(openat(folder, path.c_str(), O_RDONLY | O_CLOEXEC));
  try {
    return file ? readAll(file.get(), path) : std::string();
  } catch (const Error&) {
    return {};
  }
}

pid_t forkWith(unsigned long flags) {
  // Not `clone3`, which Docker's default filter and our own both refuse.
  return static_cast<pid_t>(syscall(SYS_clone, flags | SIGCHLD, 0, 0, 0, 0));
}

int waitFor(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void closeAllExcept(std::initializer_list<int> kept, std::span<const int> passed) {
  std::vector<int> sorted(kept);
  sorted.insert(sorted.end(), passed.begin(), passed.end());
  std::ranges::sort(sorted);
  unsigned next = 3;
  for (const int fd : sorted) {
    if (fd < static_cast<int>(next))
      continue;
    if (static_cast<unsigned>(fd) > next)
      check(close_range(next, fd - 1, 0), "close inherited descriptors");
    next = fd + 1;
  }
  check(close_range(next, ~0U, 0), "close inherited descriptors");
}

void releaseStreams(std::initializer_list<int> streams, int standIn) {
  for (const int stream : streams)
    dup3(standIn, stream, O_CLOEXEC);
}

Descriptor memoryFile(const char* name, std::string_view contents) {
  Descriptor file(check(memfd_create(name, MFD_CLOEXEC), "make a file in memory"));
  if (!writeAll(file.get(), contents) || lseek(file.get(), 0, SEEK_SET) != 0)
    failSystem("fill a file in memory");
  return file;
}

std::vector<char*> pointersTo(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings)
    pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

FileIdentity identityAt(int folder, const char* path) {
  struct statx status{};
  if (statx(folder, path, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH,
            STATX_TYPE | STATX_MODE | STATX_INO | STATX_BTIME, &status) != 0) {
    constexpr int noFile[] = {ENOENT, ENOTDIR, EACCES, ELOOP, ENAMETOOLONG, EBADF};
    if (std::ranges::count(noFile, errno) == 0)
      failSystem("examine", *path == '\0' ? "an open file" : path);
    return {};
  }
  const auto pair = [](std::uint64_t high, std::uint32_t low) { return (high << 32U) | low; };
  return {pair(status.stx_dev_major, status.stx_dev_minor), status.stx_ino,
          pair(status.stx_btime.tv_sec, status.stx_btime.tv_nsec),
          status.stx_mode & (S_IFMT | 0111U)};
}

} // namespace ral
