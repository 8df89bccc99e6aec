#include "runtime/linux/system/capabilities.h"

#include "ir/base/error.h"
#include "runtime/posix/descriptor.h"

#include <cerrno>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::uint64_t inspection = std::uint64_t{1} << CAP_SYS_PTRACE;

/// Narrows the permitted set, and puts `effective` of it in effect.
bool setCapabilities(std::uint64_t permitted, std::uint64_t effective) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct halves[2] = {};
  if (permitted != 0 && syscall(SYS_capget, &header, halves) != 0)
    return false;
  for (__user_cap_data_struct& half : halves) {
    half.permitted &= static_cast<std::uint32_t>(permitted);
    half.effective = half.permitted & static_cast<std::uint32_t>(effective);
    half.inheritable = 0;
    permitted >>= 32U;
    effective >>= 32U;
  }
  return syscall(SYS_capset, &header, halves) == 0;
}

} // namespace

void renouncePrivileges() {
  check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new privileges");
  // That alone keeps `exec` from granting any. Root, to whom it would grant all, gets a second
  // lock. The loop ends at the first number that is no capability.
  if (geteuid() == 0)
    for (int capability = 0; prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0; ++capability) {
    }
  if (!setCapabilities(0, 0))
    failSystem("drop capabilities");
}

void lowerCapabilities() {
  if (!setCapabilities(inspection, 0))
    failSystem("lower capabilities");
}

Inspection::Inspection() {
  setCapabilities(inspection, inspection);
}

Inspection::~Inspection() {
  const int error = errno;
  if (!setCapabilities(inspection, 0))
    _exit(static_cast<int>(Failure::Setup));
  errno = error;
}

} // namespace ral
