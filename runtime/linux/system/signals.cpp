#include "runtime/linux/system/signals.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {

SignalSet maskSignals(SignalSet blocked) {
  SignalSet before = 0;
  check(syscall(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, &before, sizeof blocked),
        "set the signal mask");
  return before;
}

SignalState SignalState::takeOver() {
  const SignalSet blocked = maskSignals(allSignals);
  return {blocked, signal(SIGCHLD, SIG_DFL) == SIG_IGN};
}

void SignalState::restore() const {
  if (ignoresChildren)
    signal(SIGCHLD, SIG_IGN);
  SignalSet mask = blocked;
  if (asksForTerminal)
    for (const int number : {SIGTTIN, SIGTTOU}) {
      signal(number, SIG_DFL);
      mask &= ~setOf(number);
    }
  maskSignals(mask);
}

SignalQueue::SignalQueue()
    : queue_(check(
          syscall(SYS_signalfd4, -1, &allSignals, sizeof allSignals, SFD_CLOEXEC | SFD_NONBLOCK),
          "listen for signals")) {}

std::optional<Signal> SignalQueue::next() const {
  signalfd_siginfo info{};
  if (read(fd(), &info, sizeof info) != sizeof info)
    return std::nullopt;
  return Signal{static_cast<int>(info.ssi_signo), static_cast<int>(info.ssi_pid),
                info.ssi_code > 0};
}

bool stopLike(int number, bool withGroup, int channel) {
  // Should something inside resume or kill the command, that news wakes this process.
  fcntl(channel, F_SETOWN, getpid());
  fcntl(channel, F_SETSIG, SIGCONT);
  fcntl(channel, F_SETFL, O_ASYNC);
  pollfd news{channel, POLLIN, 0};
  const bool stops = poll(&news, 1, 0) == 0;
  if (stops) {
    const sighandler_t disposition = signal(number, SIG_DFL);
    kill(withGroup ? 0 : getpid(), number);
    maskSignals(~setOf(number));
    maskSignals(allSignals);
    signal(number, disposition);
    // The kernel does not stop an orphaned group, so the command must not stay stopped either.
    kill(getpid(), SIGCONT);
  }
  fcntl(channel, F_SETFL, 0);
  return stops;
}

void exitLike(int waitStatus, bool withGroup) {
  if (!WIFSIGNALED(waitStatus))
    _exit(WEXITSTATUS(waitStatus));
  const int number = WTERMSIG(waitStatus);
  prctl(PR_SET_DUMPABLE, 0);
  signal(number, SIG_DFL);
  kill(withGroup ? 0 : getpid(), number);
  maskSignals(~setOf(number));
  _exit(128 + number); // Reached by a container's first process, which no signal of its own kills.
}

} // namespace ral
