#include "runtime/linux/system/seccomp.h"

#include <cerrno>
#include <cstring>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace ral {
namespace {

// These keep a signal from ending a call that is being served (Linux 5.19), and one that has not
// been received yet (7.4).
constexpr unsigned waitKillably = 1U << 5U, restartBeforeReceipt = 1U << 6U;

long load(std::string_view program, unsigned flags) {
  std::vector<sock_filter> instructions(program.size() / sizeof(sock_filter));
  std::memcpy(instructions.data(), program.data(), instructions.size() * sizeof(sock_filter));
  const sock_fprog header{static_cast<unsigned short>(instructions.size()), instructions.data()};
  // Before Linux 5.16 a filter otherwise switches on a mitigation that slows all computation.
  return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                 &header);
}

} // namespace

void loadFilter(std::string_view program) {
  check(load(program, 0), "load the seccomp filter");
}

Descriptor loadNotifyingFilter(std::string_view program) {
  constexpr unsigned flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | waitKillably;
  long listener = load(program, flags | restartBeforeReceipt);
  if (listener < 0 && errno == EINVAL)
    listener = load(program, flags);
  return Descriptor(check(listener, "load the supervisor's seccomp filter"));
}

} // namespace ral
