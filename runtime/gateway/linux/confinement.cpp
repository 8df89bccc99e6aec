#include "runtime/gateway/linux/confinement.h"

#include "ir/base/resolver.h"
#include "lowering/linux/plan/deny_set.h"
#include "runtime/linux/system/landlock.h"
#include "runtime/linux/system/seccomp.h"
#include "runtime/posix/live_file_system.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace ral::gateway {
namespace {

void limitFiles() {
  if (landlockAbi() < 2)
    return;
  // A resolver may be a daemon behind a socket. `truncate` is left to the filter, for older
  // kernels.
  Layout layout;
  layout.handledRights = (landlock::reading | landlock::writing | landlock::execute) &
                         ~(landlock::resolveUnix | landlock::truncate);
  const LiveFileSystem files;
  Resolver resolver(files);
  for (const char* folder : {"etc", "usr", "lib", "lib64", "nix/store", "gnu/store"})
    layout.landlockRules.push_back({resolver.resolve(Path() / folder).real, landlock::reading});
  // These are often links, to files that get replaced.
  for (const char* file : {"etc/resolv.conf", "etc/hosts", "etc/nsswitch.conf"})
    layout.landlockRules.push_back(
        {resolver.resolve(Path() / file).real.parent(), landlock::readFile});
  const Ruleset ruleset(layout);
  ruleset.addRules(layout);
  enforceRuleset(ruleset.descriptor());
}

void limitCalls() {
  using namespace seccomp;
  std::vector<Filter> filters{
      {SYS_clone, failWith(notPermitted), {Condition::Test::NoBit, 0, CLONE_THREAD}}};
  for (const std::uint32_t call : {SYS_execve, SYS_execveat, SYS_ptrace, SYS_process_vm_readv,
                                   SYS_process_vm_writev, SYS_pidfd_getfd, SYS_pidfd_send_signal,
                                   SYS_kill, SYS_tkill, SYS_truncate, SYS_fchmod, SYS_fchmodat,
#ifdef SYS_fork
                                   SYS_fork, SYS_vfork, SYS_chmod
#endif
       })
    filters.push_back({call, failWith(notPermitted)});
  for (const DeniedCall& denied : denySet(liveArch()))
    filters.push_back(denied.filter);
  loadFilter(assemble(liveArch(), std::move(filters)));
}

} // namespace

void confine() {
  check(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "forbid new privileges");
  check(prctl(PR_SET_DUMPABLE, 0), "shield the gateway");
  limitFiles();
  limitCalls();
}

} // namespace ral::gateway
