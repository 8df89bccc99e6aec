#include "runtime/linux/inside/confined.h"

#include "lowering/linux/plan/deny_set.h"
#include "runtime/linux/inside/execution.h"
#include "runtime/linux/inside/limits.h"
#include "runtime/linux/inside/prober.h"
#include "runtime/linux/inside/spawner.h"
#include "runtime/linux/inside/stream_guard.h"
#include "runtime/linux/messages/network_sockets.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/capabilities.h"
#include "runtime/linux/system/landlock.h"
#include "runtime/linux/system/seccomp.h"
#include "runtime/posix/live_file_system.h"

#include <cerrno>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

void makeNamespaces(bool offline) {
  check(unshare(CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP | (offline ? CLONE_NEWNET : 0)),
        "make the command's namespaces");
  if (!offline)
    return;
  const Descriptor socket(check(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0), "start loopback"));
  ifreq loopback{.ifr_ifrn = {"lo"}};
  loopback.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  check(ioctl(socket.get(), SIOCSIFFLAGS, &loopback), "start loopback");
}

/// With no namespace, what Landlock cannot keep apart from the host's is not to be had at all.
std::vector<seccomp::Filter> unsharedFilters(const EarlySetup& early) {
  using namespace seccomp;
  using enum Condition::Test;
  const int abi = landlockAbi();
  const bool localEscapes = (early.restrictsFs && abi < 9) || (early.offline && abi < 6);
  std::vector<Filter> filters{
      {SYS_socket, localEscapes ? failWith(accessDenied) : allow, {Equals, 0, AF_UNIX}}};
  if (early.offline)
    filters.push_back({SYS_socket, failWith(accessDenied)});
  // Only a datagram pair can be aimed elsewhere. No other type of local socket has this bit.
  if (localEscapes)
    filters.push_back({SYS_socketpair, failWith(accessDenied), {AnyBit, 1, SOCK_DGRAM}});
  filters.push_back({SYS_prlimit64, failWith(notPermitted), {AnyBit, 0, ~0U}});
  for (const std::uint32_t call :
       {SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
        SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink})
    filters.push_back({call, failWith(noSuchCall)});
  return filters;
}

void loadOtherFilters(const EarlySetup& early, const Job& job) {
  if (job.traps.empty())
    loadFilter(assembleDenySet(liveArch()));
  if (early.engine == Engine::Landlock)
    loadFilter(seccomp::assemble(liveArch(), unsharedFilters(early)));
}

[[noreturn]] void loseTouch() {
  throw Error("lost touch with the sandbox's first process");
}

Job confine(const EarlySetup& early, const Channel& gate) {
  submitToLimits(early.limits);
  closeAllExcept({gate.fd(), early.spawnRequests}, early.passed);
  if (early.engine == Engine::Native)
    makeNamespaces(early.offline);
  if (early.engine == Engine::Native && early.network)
    sendNetwork(gate, furnishNetwork(*early.network));
  if (early.confines) {
    const rlimit none{0, 0};
    check(setrlimit(RLIMIT_CORE, &none), "switch off core dumps");
    renouncePrivileges();
  }

  std::vector<Descriptor> rulesets;
  std::optional<Job> job = gate.send(Message{}) ? gate.receive<Job>(&rulesets) : std::nullopt;
  if (!job || (!job->traps.empty() && !gate.send(Message{}, loadNotifyingFilter(job->traps))))
    loseTouch();
  if (early.confines)
    loadOtherFilters(early, *job);
  const std::optional<Message> release = gate.receive<Message>();
  if (!release || static_cast<std::size_t>(release->value) != rulesets.size())
    loseTouch();
  if (early.engine == Engine::Native) // The new root came by sharing it with the first process.
    check(unshare(CLONE_FS), "leave the first process's directory");
  for (const Descriptor& ruleset : rulesets)
    enforceRuleset(ruleset);
  return std::move(*job);
}

} // namespace

void runConfined(const EarlySetup& early, Channel gate) {
  try {
    const Job job = confine(early, gate);
    if (job.task == Task::Execute) {
      std::vector<int> streams = early.passed;
      streams.insert(streams.end(), {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});
      enforceRuleset(streamGuard(streams, job.writable));
      Execution execution(job.command, job);
      early.signals.restore();
      execution.attempt();
      throw execution.failure();
    }
    gate.close();
    if (job.task == Task::Serve)
      serveSpawns(Channel(Descriptor(early.spawnRequests)), job);
    else
      answerProbes(job.command.arguments);
    _exit(0);
  } catch (const Error& error) {
    gate.send(Message::failure(error));
    _exit(error.exitStatus());
  }
}

} // namespace ral
