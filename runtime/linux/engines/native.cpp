#include "runtime/linux/engines/engine.h"
#include "runtime/linux/inside/init.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/user_namespace.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

[[noreturn]] void failNamespaces(const std::string& action) {
  const int error = errno;
  throw Error("cannot " + action + ": " + std::strerror(error) + "\n  " +
              adviceOnUserNamespaces(error));
}

bool settingIs(const char* name, char value) {
  return readFileAt(AT_FDCWD, std::string("/proc/sys/") + name) == std::string{value, '\n'};
}

/// The kernel answers both calls with `EFAULT`. Our filter refuses the one about process 1.
bool isInsideRalc() {
  const auto failure = [](pid_t process) {
    return syscall(SYS_prlimit64, process, RLIMIT_CPU, 1L, nullptr) < 0 ? errno : 0;
  };
  return failure(0) == EFAULT && failure(1) == EPERM;
}

} // namespace

Running startNative(const EarlySetup& early) {
  auto [outer, inner] = Channel::pair();
  const uid_t user = geteuid();
  const gid_t group = getegid();
  const Processors processors = Processors::ofLauncher();
  const pid_t child = forkWith(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID);
  if (child < 0)
    failNamespaces("make user namespaces");
  if (child > 0) {
    processors.sendAway(child);
    return {.child = child, .channel = std::move(outer), .processors = processors};
  }

  try {
    // Should the launcher die before this, the first process finds its channel closed.
    check(prctl(PR_SET_PDEATHSIG, SIGKILL), "tie the sandbox to its launcher");
    if (!keepIds(user, group))
      failNamespaces("set up a user namespace");
  } catch (const Error& error) {
    inner.send(Message::engineFailure(error));
    _exit(0);
  }
  runInit(early, inner, {processors});
}

std::string adviceOnUserNamespaces(int error) {
  if (isInsideRalc())
    return "this is inside another ralc sandbox, where no second one can start: run the command "
           "as it is, or add --restrict to the outer launch";
  if (error == ENOSPC || settingIs("user/max_user_namespaces", '0'))
    return "the limit on user namespaces is reached or zero: raise the sysctl "
           "user.max_user_namespaces";
  if (geteuid() != 0 && settingIs("kernel/unprivileged_userns_clone", '0'))
    return "user namespaces are switched off: set the sysctl kernel.unprivileged_userns_clone to 1";
  if (geteuid() != 0 && settingIs("kernel/apparmor_restrict_unprivileged_userns", '1'))
    return "AppArmor restricts user namespaces: install ralc's AppArmor profile as "
           "/etc/apparmor.d/ralrun, and load it with `apparmor_parser -r`";
  if (prctl(PR_GET_SECCOMP) > 0)
    return "a seccomp filter, such as Docker's default, forbids user namespaces: start the "
           "container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined`";
  return "this kernel, chroot or container does not allow user namespaces";
}

} // namespace ral
