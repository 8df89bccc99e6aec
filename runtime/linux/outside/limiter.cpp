#include "runtime/linux/outside/limiter.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/linux/outside/mount_table.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/landlock.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr int outOfTime = 124; // As timeout(1) has it.

std::string cite(const Policy& policy, Resource resource) {
  const auto limits = policy.field<LimitsField>();
  return "the limit " + limits.spell(resource) + " (" +
         printable(policy.cite(limits[resource]->origin)) + ')';
}

[[noreturn]] void refuse(const Policy& policy, Resource resource, const std::string& reason) {
  throw Error("cannot hold " + cite(policy, resource) + ": " + reason);
}

[[noreturn]] void needCgroup(const Policy& policy, Resource resource, const std::string& who) {
  refuse(policy, resource,
         who +
             " needs a cgroup that this user may write\n  mount cgroup version 2 alone, and "
             "start the launch with `systemd-run --user --scope`, or in another delegated cgroup");
}

/// The machine's root is exempt under any name, and a container's is not, so only a trial tells.
bool obeysProcessLimit() {
  rlimit usual{};
  check(getrlimit(RLIMIT_NPROC, &usual), "limit processes");
  const rlimit none{0, usual.rlim_max};
  check(setrlimit(RLIMIT_NPROC, &none), "limit processes");
  const pid_t child = forkWith(0);
  if (child == 0)
    _exit(0);
  check(setrlimit(RLIMIT_NPROC, &usual), "limit processes");
  if (child > 0)
    waitFor(child);
  return child < 0;
}

} // namespace

LimitOrders Limiter::arrange(const Policy& policy, Engine engine, bool warm) {
  auto limits = policy.field<LimitsField>();
  LimitOrders orders;
  if (const std::optional<Limit>& time = limits[Resource::Time]) {
    if (engine == Engine::Landlock && landlockAbi() < 6)
      refuse(policy, Resource::Time,
             "before Linux 6.12 the landlock engine lets a command stop what times it\n  use "
             "another engine, or a newer kernel");
    orders.milliseconds = std::max<std::uint64_t>(time->amount, 1);
  }

  std::optional<Limit>& processes = limits[Resource::Processes];
  if (!processes && !limits[Resource::Memory])
    return orders;
  if (processes && warm)
    ++processes->amount;
  if (cgroup_.make(limits))
    orders.cgroup = cgroup_.entrance();
  else if (limits[Resource::Memory])
    needCgroup(policy, Resource::Memory, "it");
  else if (engine == Engine::Landlock)
    needCgroup(policy, Resource::Processes, "the landlock engine");
  else if (!obeysProcessLimit())
    needCgroup(policy, Resource::Processes, "a launch by root");
  else // The kernel counts by user namespace, and the first process is in this one too.
    orders.tasks = processes->amount + 1;
  return orders;
}

std::vector<Mount> Limiter::cgroupMounts() const {
  std::vector<Mount> mounts = ownCgroups();
  if (cgroup_.folder())
    for (Mount& mount : mounts)
      mount.text = cgroup_.folder()->text();
  return mounts;
}

int Limiter::conclude(const Policy& policy, int status, std::optional<Resource> seen) {
  for (const Resource resource : {Resource::Processes, Resource::Memory, Resource::Time}) {
    if (seen != resource && !cgroup_.reached(resource))
      continue;
    writeAll(STDERR_FILENO, "ralrun: reached " + cite(policy, resource) + '\n');
    if (resource != Resource::Processes)
      status = W_EXITCODE(resource == Resource::Time ? outOfTime : 128 + SIGKILL, 0);
  }
  cgroup_.remove();
  return status;
}

} // namespace ral
