#include "tests/kernel/probe/probe.h"

#include <charconv>
#include <sys/syscall.h>

namespace ral::probe {
namespace {

struct NamedCall {
  std::string_view name;
  long number;
};

#define CALL(name)                                                                                 \
  NamedCall {                                                                                      \
    #name, SYS_##name                                                                              \
  }

// Calls from 424 on have one number on every architecture, so the tests give those by number.
constexpr NamedCall calls[] = {
    CALL(add_key),
    CALL(bind),
    CALL(bpf),
    CALL(capget),
    CALL(chdir),
    CALL(clone),
    CALL(close),
    CALL(connect),
    CALL(delete_module),
    CALL(faccessat),
    CALL(fchmod),
    CALL(fchmodat),
    CALL(fcntl),
    CALL(finit_module),
    CALL(getcwd),
    CALL(getdents64),
    CALL(getegid),
    CALL(geteuid),
    CALL(getgid),
    CALL(getpid),
    CALL(getuid),
    CALL(init_module),
    CALL(ioctl),
    CALL(kexec_file_load),
    CALL(kexec_load),
    CALL(keyctl),
    CALL(kill),
    CALL(linkat),
    CALL(listen),
    CALL(mkdirat),
    CALL(mknodat),
    CALL(mount),
    CALL(open_by_handle_at),
    CALL(openat),
    CALL(perf_event_open),
    CALL(pivot_root),
    CALL(prctl),
    CALL(prlimit64),
    CALL(ptrace),
    CALL(read),
    CALL(readlinkat),
    CALL(reboot),
    CALL(renameat),
    CALL(renameat2),
    CALL(request_key),
    CALL(seccomp),
    CALL(setns),
    CALL(setxattr),
    CALL(socket),
    CALL(socketpair),
    CALL(statx),
    CALL(swapoff),
    CALL(swapon),
    CALL(symlinkat),
    CALL(truncate),
    CALL(umask),
    CALL(umount2),
    CALL(unlinkat),
    CALL(unshare),
    CALL(userfaultfd),
    CALL(utimensat),
    CALL(write),
#ifdef __x86_64__
    CALL(creat),
    CALL(link),
    CALL(mkdir),
    CALL(mknod),
    CALL(open),
    CALL(rename),
    CALL(symlink),

#endif
};

} // namespace

long callNumber(std::string_view name) {
  for (const NamedCall& call : calls)
    if (call.name == name)
      return call.number;
  long number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

} // namespace ral::probe
