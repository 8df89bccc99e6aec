#include "runtime/linux/supervisor/caller.h"

#include "ir/base/error.h"
#include "runtime/linux/system/capabilities.h"

#include <charconv>
#include <climits>
#include <cstring>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::size_t pageSize = 4096; // No page is smaller, so no read crosses into a missing one.
constexpr unsigned pidfdOfThread = O_EXCL; // Linux 6.9.
/// The kernel's own answer to a signal: restart the call, or fail it, as the handler asks.
constexpr int restartIfAsked = 512;

pid_t leaderOf(pid_t thread) {
  // Its number is rarely far below the thread's, and only it can be signalled along with it.
  for (pid_t leader = thread; leader > std::max(thread - 64, 0); --leader)
    if (syscall(SYS_tgkill, leader, thread, 0) == 0)
      return leader;
  return 0;
}

std::optional<std::uint64_t> fieldOf(std::string_view table, std::string_view label, int base) {
  const std::size_t at = table.find(label);
  std::uint64_t value = 0;
  if (at == std::string::npos ||
      std::from_chars(table.data() + at + label.size(), table.end(), value, base).ec != std::errc())
    return std::nullopt;
  return value;
}

bool copyMemory(decltype(process_vm_readv)* copy, pid_t thread, std::uint64_t address, iovec here) {
  const iovec there{reinterpret_cast<void*>(address), here.iov_len};
  return inspecting([&] {
    errno = EFAULT;
    return copy(thread, &here, 1, &there, 1, 0) == static_cast<ssize_t>(here.iov_len);
  });
}

} // namespace

ProcFiles::ProcFiles(Descriptor hostProc) : proc_(openAt(AT_FDCWD, "/proc/self/..", O_PATH)) {
  struct statfs volume{};
  foreign_ = !proc_ || fstatfs(fd(), &volume) != 0 || volume.f_type != PROC_SUPER_MAGIC;
  if (foreign_)
    proc_ = std::move(hostProc);
  ownFiles_ = openAt(fd(), "self/fd", O_PATH);
  check(ownFiles(), "supervise the command without a /proc");
}

void ProcFiles::enterOwnFiles() const {
  if (fchdir(ownFiles()) != 0)
    _exit(static_cast<int>(Failure::Setup));
}

Descriptor ProcFiles::folderOf(pid_t thread) const {
  std::uint64_t number = thread;
  if (foreign_) { // The host's /proc knows the process by another number.
    Descriptor handle(syscall(SYS_pidfd_open, thread, pidfdOfThread));
    for (pid_t leader = thread; !handle && leader > 0; --leader)
      if (syscall(SYS_tgkill, leader, thread, 0) == 0)
        handle = Descriptor(syscall(SYS_pidfd_open, leader, 0));
    number =
        fieldOf(readFileAt(fd(), "self/fdinfo/" + entryOf(handle)), "\nPid:\t", 10).value_or(0);
  }
  return openAt(fd(), std::to_string(number).c_str(), O_PATH);
}

std::string ProcFiles::pathOf(const Descriptor& file) const {
  return readLinkAt(ownFiles(), entryOf(file));
}

Descriptor Caller::openHandle(Descriptor Caller::* handle) const {
  if (handle == &Caller::folder_)
    return proc_->folderOf(thread_);
  if (handle == &Caller::status_)
    return openAt(proc_->folderOf(thread_).get(), "status", O_RDONLY);
  Descriptor pidfd(syscall(SYS_pidfd_open, thread_, pidfdOfThread));
  return pidfd ? std::move(pidfd) : Descriptor(syscall(SYS_pidfd_open, process(), 0));
}

template <class Attempt>
auto Caller::through(Descriptor Caller::* handle, Attempt attempt) const {
  auto& held = const_cast<Descriptor&>(this->*handle); // They are all `mutable`.
  const auto inspect = [&] { return inspecting([&] { return attempt(held.get()); }); };
  if (held)
    if (auto result = inspect(); result || (errno != ESRCH && errno != ENOENT))
      return result;
  held = openHandle(handle);
  return held ? inspect() : decltype(inspect()){};
}

pid_t Caller::process() const {
  const pid_t near = leaderOf(thread_);
  return near != 0 ? near
                   : static_cast<pid_t>(fieldOf(procFile("status"), "\nTgid:\t", 10).value_or(0));
}

bool Caller::read(std::uint64_t address, void* bytes, std::size_t count) const {
  return copyMemory(process_vm_readv, thread_, address, {bytes, count});
}

bool Caller::write(std::uint64_t address, void* bytes, std::size_t count) const {
  return copyMemory(process_vm_writev, thread_, address, {bytes, count});
}

std::optional<std::string> Caller::attributeName(std::uint64_t address) const {
  std::optional<std::string> name = text(address);
  if (name && !name->empty() && name->size() <= XATTR_NAME_MAX)
    return name;
  errno = name || errno == ENAMETOOLONG ? ERANGE : errno;
  return std::nullopt;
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
  errno = ENAMETOOLONG;
  return std::nullopt;
}

Descriptor Caller::borrow(int descriptor) const {
  return through(&Caller::pidfd_, [&](int pidfd) {
    return Descriptor(syscall(SYS_pidfd_getfd, pidfd, descriptor, 0));
  });
}

Descriptor Caller::file(int descriptor) const {
  if (descriptor != AT_FDCWD) // A container's filter may forbid borrowing.
    if (Descriptor same = borrow(descriptor); same || errno == EBADF)
      return same;
  const std::string name = descriptor == AT_FDCWD ? "cwd" : "fd/" + std::to_string(descriptor);
  Descriptor handle =
      through(&Caller::folder_, [&](int folder) { return openAt(folder, name.c_str(), O_PATH); });
  if (!handle && errno == ENOENT)
    errno = EBADF;
  return handle;
}

int Caller::accessOf(int descriptor, const Descriptor& file) const {
  std::uint64_t flags = fcntl(file.get(), F_GETFL);
  if ((flags & O_PATH) != 0) { // Perhaps only because it could not be borrowed.
    const std::string info = procFile(("fdinfo/" + std::to_string(descriptor)).c_str());
    if (fieldOf(info, "\nino:\t", 10) == identityAt(file.get()).inode)
      flags = fieldOf(info, "\nflags:\t", 8).value_or(O_PATH);
  }
  constexpr int byMode[] = {R_OK, W_OK, R_OK | W_OK, 0};
  return (flags & O_PATH) != 0 ? -1 : byMode[flags & O_ACCMODE];
}

std::string Caller::procFile(const char* name) const {
  return readFileAt(proc_->folderOf(thread_).get(), name);
}

std::string Caller::procLink(const std::string& name) const {
  std::string text;
  through(&Caller::folder_, [&](int folder) { return !(text = readLinkAt(folder, name)).empty(); });
  return text;
}

std::optional<mode_t> Caller::umask() const {
  return through(&Caller::status_, [](int status) -> std::optional<mode_t> {
    char head[128]; // It is on the second line.
    const ssize_t size = pread(status, head, sizeof head, 0);
    return size > 0 ? fieldOf({head, static_cast<std::size_t>(size)}, "\nUmask:\t", 8)
                    : std::nullopt;
  });
}

bool Caller::hasFreeDescriptor() const {
  rlimit limit{};
  if (prlimit(thread_, RLIMIT_NOFILE, nullptr, &limit) != 0)
    return true;
  // The highest is nearly always free.
  for (auto number = static_cast<int>(std::min<rlim_t>(limit.rlim_cur, INT_MAX)); number > 0;)
    if (!file(--number))
      return true;
  return false;
}

int Caller::interruption() const {
  const std::string status = procFile("status");
  const auto field = [&](std::string_view label, int base) {
    return fieldOf(status, label, base).value_or(0);
  };
  const std::uint64_t taken = ~field("\nSigBlk:\t", 16);
  const std::uint64_t shared = field("\nShdPnd:\t", 16) & taken;
  // The kernel gives a signal for the whole process to its first thread, if that takes it.
  if ((field("\nSigPnd:\t", 16) & taken) != 0 || (shared != 0 && process() == thread_))
    return restartIfAsked;
  if (shared == 0)
    return 0;
  // Which other thread it chose cannot be seen, and only that one could be restarted.
  const std::string first = Caller(process(), *proc_).procFile("status");
  return (shared & fieldOf(first, "\nSigBlk:\t", 16).value_or(0)) != 0 ? EINTR : 0;
}

} // namespace ral
