// strace counts each process's calls apart, so a fault in a parent would hide its child's turn.
// This tracer counts across the launcher's whole tree, and leaves the command alone.

#include "tests/kernel/probe/probe.h"

#ifdef __x86_64__

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral::probe {
namespace {

constexpr int callStop = SIGTRAP | 0x80;

bool runs(pid_t process, const char* program) {
  std::array<char, 32> link{};
  std::snprintf(link.data(), link.size(), "/proc/%d/exe", process);
  struct stat running{};
  struct stat file{};
  return stat(link.data(), &running) == 0 && stat(program, &file) == 0 &&
         running.st_ino == file.st_ino && running.st_dev == file.st_dev;
}

struct Injector {
  std::FILE* log;
  const char* launcher;
  unsigned long long number;
  long callsLeft;
  long error;
  pid_t victim = 0;
  bool injected = false;
  bool commandStarted = false;

  void atCall(pid_t process) {
    user_regs_struct registers{};
    __ptrace_syscall_info stop{};
    if (ptrace(PTRACE_GETREGS, process, nullptr, &registers) != 0 ||
        ptrace(PTRACE_GET_SYSCALL_INFO, process, sizeof stop, &stop) < 0)
      return;
    if (process == victim) {
      victim = 0;
      registers.rax = -error;
      ptrace(PTRACE_SETREGS, process, nullptr, &registers);
    }
    // The news that the command has started can be lost too.
    const bool isNews = registers.orig_rax == SYS_sendmsg || registers.orig_rax == SYS_recvmsg;
    if (stop.op != PTRACE_SYSCALL_INFO_ENTRY || (commandStarted && !isNews) || injected)
      return;
    std::fprintf(log, "%llu\n", registers.orig_rax);
    if (registers.orig_rax != number || --callsLeft != 0)
      return;
    std::fprintf(log, "injected\n");
    victim = process;
    injected = true;
    registers.orig_rax = -1;
    ptrace(PTRACE_SETREGS, process, nullptr, &registers);
  }

  /// Stopping at each call is slow, so only the launcher does, and only until the fault.
  void resume(pid_t process, int status) {
    const bool wasWatched = WSTOPSIG(status) == callStop;
    const long signal = atStop(process, status);
    const bool watched =
        process == victim || (!injected && (wasWatched || runs(process, launcher)));
    ptrace(watched ? PTRACE_SYSCALL : PTRACE_CONT, process, nullptr, signal);
  }

  /// Returns the signal to pass on.
  long atStop(pid_t process, int status) {
    const int event = status >> 16;
    if (event == PTRACE_EVENT_EXEC && runs(process, "/proc/self/exe")) {
      commandStarted = true;
      std::fprintf(log, "started\n");
    }
    if (WSTOPSIG(status) != callStop)
      return event == 0 ? WSTOPSIG(status) : 0;
    atCall(process);
    return 0;
  }
};

pid_t startTraced(char** command) {
  const pid_t child = fork();
  if (child == 0) {
    raise(SIGSTOP);
    execv(command[0], command);
    die("starting the command");
  }
  constexpr long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                           PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
  if (waitpid(child, nullptr, WUNTRACED) != child ||
      ptrace(PTRACE_SEIZE, child, nullptr, options) != 0)
    die("tracing");
  kill(child, SIGCONT);
  return child;
}

} // namespace

int runWithFault(char** arguments) {
  Injector injector{std::fopen(arguments[0], "we"), arguments[1],
                    std::strtoull(arguments[2], nullptr, 10),
                    std::strtol(arguments[3], nullptr, 10), std::strtol(arguments[4], nullptr, 10)};
  if (injector.log == nullptr)
    die("opening the log");
  const pid_t first = startTraced(arguments + 5);
  int result = 0;
  int status = 0;
  // Until every descendant has gone, so that one which outlives a failed launch is seen to run.
  for (pid_t process = 0; (process = waitpid(-1, &status, __WALL)) > 0;) {
    if (WIFSTOPPED(status))
      injector.resume(process, status);
    else if (process == first)
      result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  std::fclose(injector.log);
  return result;
}

} // namespace ral::probe

#else

int ral::probe::runWithFault(char**) {
  die("faults are injected only on x86-64");
}

#endif
