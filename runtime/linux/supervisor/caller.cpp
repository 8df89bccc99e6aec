#include "runtime/linux/supervisor/caller.h"

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <linux/magic.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::size_t pageSize = 4096; // No page is smaller, so no read crosses into a missing one.

/// A handle on the process that `thread` belongs to.
Descriptor processOf(pid_t thread) {
  // Its number is rarely far below the thread's, and only it can be signalled along with it.
  for (pid_t leader = thread; leader > 0; --leader)
    if (syscall(SYS_tgkill, leader, thread, 0) == 0)
      return Descriptor(syscall(SYS_pidfd_open, leader, 0));
  return {};
}

std::optional<long> fieldOf(const std::string& table, const char* label, int base) {
  const std::size_t at = table.find(label);
  if (at == std::string::npos)
    return std::nullopt;
  return std::strtol(table.c_str() + at + std::strlen(label), nullptr, base);
}

} // namespace

ProcFiles::ProcFiles(Descriptor hostProc) : proc_(openAt(AT_FDCWD, "/proc/self/..", O_PATH)) {
  struct statfs volume{};
  if (proc_ && fstatfs(fd(), &volume) == 0 && volume.f_type == PROC_SUPER_MAGIC)
    return;
  proc_ = std::move(hostProc);
  foreign_ = true;
  check(fd(), "supervise the command without a /proc");
}

std::string ProcFiles::folderOf(pid_t thread) const {
  if (!foreign_)
    return std::to_string(thread);
  // The host's /proc knows the process by another number.
  const Descriptor process = processOf(thread);
  const std::string info = readFileAt(fd(), "self/fdinfo/" + std::to_string(process.get()));
  return std::to_string(fieldOf(info, "\nPid:", 10).value_or(0));
}

std::string ProcFiles::pathOf(int descriptor) const {
  return readLinkAt(fd(), "self/fd/" + std::to_string(descriptor));
}

bool Caller::read(std::uint64_t address, void* bytes, std::size_t count) const {
  const iovec here{bytes, count};
  const iovec there{reinterpret_cast<void*>(address), count}; // NOLINT(performance-no-int-to-ptr)
  return process_vm_readv(thread_, &here, 1, &there, 1, 0) == static_cast<ssize_t>(count);
}

std::optional<std::string> Caller::text(std::uint64_t address) const {
  char bytes[PATH_MAX];
  for (std::size_t used = 0; used < sizeof bytes;) {
    const std::size_t count = std::min(used == 0 ? std::size_t{256} : sizeof bytes - used,
                                       pageSize - ((address + used) % pageSize));
    if (!read(address + used, bytes + used, count))
      return std::nullopt;
    if (std::memchr(bytes + used, 0, count))
      return bytes;
    used += count;
  }
  return std::nullopt;
}

std::string Caller::entry(int descriptor) const {
  return proc_.folderOf(thread_) +
         (descriptor == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(descriptor));
}

Descriptor Caller::open(int descriptor) const {
  Descriptor file = openAt(proc_.fd(), entry(descriptor).c_str(), O_PATH);
  // The `fd` folder of a process that has made itself undumpable belongs to root.
  return !file && errno == EACCES && descriptor >= 0 ? borrow(descriptor) : std::move(file);
}

Descriptor Caller::borrow(int descriptor) const {
  return Descriptor(syscall(SYS_pidfd_getfd, processOf(thread_).get(), descriptor, 0));
}

std::string Caller::pathOf(int descriptor) const {
  return readLinkAt(proc_.fd(), entry(descriptor));
}

std::string Caller::program() const {
  return readLinkAt(proc_.fd(), proc_.folderOf(thread_) + "/exe");
}

std::string Caller::arguments() const {
  return readFileAt(proc_.fd(), proc_.folderOf(thread_) + "/cmdline");
}

std::optional<mode_t> Caller::creationMask() const {
  const Descriptor file =
      openAt(proc_.fd(), (proc_.folderOf(thread_) + "/status").c_str(), O_RDONLY);
  std::string head(128, '\0'); // The mask is on the second line.
  if (::read(file.get(), head.data(), head.size() - 1) <= 0)
    return std::nullopt;
  return fieldOf(head, "\nUmask:", 8);
}

} // namespace ral
