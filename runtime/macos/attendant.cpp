#include "runtime/macos/attendant.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/macos/processes.h"

#include <cerrno>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <set>
#include <sys/wait.h>
#include <unistd.h>

namespace ral::macos {
namespace {

constexpr int timedOut = 124;
constexpr int graceMilliseconds = 2000, tickMilliseconds = 50;

volatile sig_atomic_t commandPid = 0;
volatile sig_atomic_t terminalFd = -1;

void complain(const std::string& text) {
  writeAll(STDERR_FILENO, "ralrun: " + text + '\n');
}

/// The command shares this process's group, so it has had what was typed at their terminal.
void passOn(int signal, siginfo_t* information, void* /*context*/) {
  const int saved = errno;
  const pid_t sender = information->si_pid;
  const bool typed = (signal == SIGINT || signal == SIGQUIT) &&
                     tcgetpgrp(terminalFd) == getpgrp() &&
                     (sender == 0 || getsid(sender) != getsid(0));
  if (commandPid > 0 && !typed)
    kill(commandPid, signal);
  errno = saved;
}

bool hangsUp(int lifeline, std::uint64_t milliseconds) {
  pollfd polled{lifeline, POLLIN, 0};
  return poll(&polled, 1, static_cast<int>(milliseconds)) > 0;
}

/// Until no new process turns up, since one may have forked meanwhile.
void killAll(const Census& census) {
  std::set<pid_t> killed;
  for (bool more = true; std::exchange(more, false);)
    for (const pid_t process : census())
      if (killed.insert(process).second) {
        kill(process, SIGKILL);
        more = true;
      }
}

/// False if the launcher hung up first.
bool outlasts(const Limit& limit, int lifeline) {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  // In short waits, since one of them does not count the time that the machine sleeps.
  for (std::uint64_t spent = 0; spent < limit.amount;
       spent = duration_cast<milliseconds>(steady_clock::now() - start).count())
    if (hangsUp(lifeline, std::min<std::uint64_t>(limit.amount - spent, 1000)))
      return false;
  return true;
}

/// In a session of its own, where nothing that the command does to its terminal can stop it. It
/// empties the sandbox even if the launcher is killed.
[[noreturn]] void runWatchdog(int lifeline, const std::optional<Limit>& limit,
                              const Census& census) {
  setsid();
  const bool expired = limit && outlasts(*limit, lifeline);
  if (expired) {
    for (const pid_t process : census())
      kill(process, SIGTERM);
    for (int waited = 0; waited < graceMilliseconds && !census().empty();
         waited += tickMilliseconds)
      poll(nullptr, 0, tickMilliseconds);
  }
  // The command may be yet to enter the sandbox.
  do
    if (expired)
      killAll(census);
  while (!hangsUp(lifeline, expired ? tickMilliseconds : 3'600'000));
  killAll(census);
  _exit(expired ? timedOut : 0);
}

[[noreturn]] void endAs(int status) {
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
  }
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

void passSignalsTo(pid_t command) {
  commandPid = command;
  struct sigaction action{};
  action.sa_sigaction = passOn;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaction(signal, &action, nullptr);
}

/// Returns the command's status.
int outlive(pid_t command, pid_t watchdog, std::optional<ProxyProcess>& gateway) {
  for (;;) {
    int status = 0;
    const pid_t ended = check(waitpid(-1, &status, 0), "wait for the command");
    if (ended == command) {
      commandPid = 0;
      return status;
    }
    if (ended == watchdog) {
      complain("the watchdog has ended, so the command ends too");
      kill(command, SIGKILL);
    } else if (gateway && ended == gateway->id()) {
      complain("the gateway has ended, so the command has no network");
      gateway.reset();
    }
  }
}

} // namespace

bool needsAttendant(const Policy& policy) {
  return policy.field<NetField>().needsGateway() || policy.field<LimitsField>()[Resource::Time];
}

void attend(const Policy& policy, const Census& census, std::optional<ProxyProcess>& gateway) {
  const auto limits = policy.field<LimitsField>();
  const std::optional<Limit>& limit = limits[Resource::Time];
  sigset_t all;
  sigset_t callers;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &callers);
  const auto callersAction = std::signal(SIGCHLD, SIG_DFL);

  // The child holds the lifeline too, until it executes the command.
  Pipe lifeline;
  const pid_t watchdog = check(fork(), "start a process");
  if (watchdog == 0) {
    lifeline.writing.close();
    runWatchdog(lifeline.reading.get(), limit, census);
  }
  const pid_t command = check(fork(), "start a process");
  if (command == 0) {
    lifeline.writing.release();
    std::signal(SIGCHLD, callersAction);
    sigprocmask(SIG_SETMASK, &callers, nullptr);
    return;
  }

  const Descriptor terminal(open("/dev/tty", O_RDONLY | O_CLOEXEC));
  terminalFd = terminal.get();
  passSignalsTo(command);
  sigprocmask(SIG_SETMASK, &callers, nullptr);
  const int status = outlive(command, watchdog, gateway);

  lifeline.writing.close();
  int verdict = 0;
  if (waitpid(watchdog, &verdict, 0) < 0 || !WIFEXITED(verdict))
    killAll(census);
  if (gateway)
    gateway->finish();
  if (!WIFEXITED(verdict) || WEXITSTATUS(verdict) != timedOut)
    endAs(status);
  complain("reached the limit " + limits.spell(Resource::Time) + " (" +
           printable(policy.cite(limit->origin)) + ')');
  _exit(timedOut);
}

} // namespace ral::macos
