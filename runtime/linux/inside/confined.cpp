#include "runtime/linux/inside/confined.h"

#include "runtime/linux/inside/execution.h"
#include "runtime/linux/inside/prober.h"
#include "runtime/linux/inside/spawner.h"
#include "runtime/linux/supervisor/traps.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/capabilities.h"
#include "runtime/linux/system/seccomp.h"
#include "runtime/portable/linux/seccomp.h"
#include "runtime/posix/live_file_system.h"

#include <cerrno>
#include <csignal>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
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

/// With no namespace, the sockets that Landlock cannot keep from the host are not to be had at all.
std::vector<seccomp::Filter> socketFilters(const Sandbox& sandbox) {
  using namespace seccomp;
  using enum Condition::Test;
  const int abi = landlockAbi();
  const bool localEscapes = (sandbox.restrictsFs && abi < 9) || (sandbox.offline && abi < 6);
  std::vector<Filter> filters{
      {SYS_socket, localEscapes ? failWith(accessDenied) : allow, {Equals, 0, AF_UNIX}}};
  if (sandbox.offline)
    filters.push_back({SYS_socket, failWith(accessDenied)});
  // Only a datagram pair can be aimed elsewhere. No other type of local socket has this bit.
  if (localEscapes)
    filters.push_back({SYS_socketpair, failWith(accessDenied), {AnyBit, 1, SOCK_DGRAM}});
  return filters;
}

/// Returns the supervisor's listener, if there is to be one.
Descriptor loadFilters(const Sandbox& sandbox) {
  loadFilter(sandbox.seccomp);
  if (sandbox.engine == Engine::Landlock)
    loadFilter(seccomp::assemble(liveArch(), socketFilters(sandbox)));
  const std::vector<seccomp::Filter> traps = trapsOf(sandbox);
  return traps.empty() ? Descriptor() : loadNotifyingFilter(seccomp::assemble(liveArch(), traps));
}

void confine(const Sandbox& sandbox, const Ruleset* ruleset, const Channel& gate) {
  const bool native = sandbox.engine == Engine::Native;
  closeAllExcept({gate.fd(), ruleset ? ruleset->fd() : -1, sandbox.spawnRequests});
  if (native)
    makeNamespaces(sandbox.offline);
  Descriptor listener;
  if (sandbox.confines) {
    const rlimit none{0, 0};
    check(setrlimit(RLIMIT_CORE, &none), "switch off core dumps");
    renouncePrivileges();
    listener = loadFilters(sandbox);
  }
  // No pid namespace ends this process along with its parent.
  if (sandbox.engine == Engine::Landlock)
    check(prctl(PR_SET_PDEATHSIG, SIGKILL), "tie the command to its launcher");

  const int passed[] = {listener.get()};
  if (!gate.send(Message{}, std::span(passed, listener ? 1 : 0)) || !gate.receive<Message>())
    throw Error("lost touch with the sandbox's first process");
  if (native) // The root came from the first process, with which it has been shared until now.
    check(unshare(CLONE_FS), "leave the first process's directory");
  if (ruleset)
    ruleset->enforce();
}

} // namespace

void runConfined(const Sandbox& sandbox, const Ruleset* ruleset, Channel gate) {
  try {
    confine(sandbox, ruleset, gate);
    if (sandbox.task == Task::Execute) {
      Execution execution(sandbox.command, sandbox.temporaryFolder);
      sandbox.signals.restore();
      execution.attempt();
      throw execution.failure();
    }
    gate.close();
    if (sandbox.task == Task::Serve)
      serveSpawns(Channel(Descriptor(sandbox.spawnRequests)), sandbox.temporaryFolder);
    else
      answerProbes(sandbox.command.arguments);
    _exit(0);
  } catch (const Error& error) {
    gate.send(Message::failure(error));
    _exit(error.exitStatus());
  }
}

} // namespace ral
