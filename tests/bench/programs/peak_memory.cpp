// Runs a command, and ends its standard error with the peak resident KiB of its largest process. A
// child inherits its parent's peak, so the benchmark itself is too big to ask.
#include <cstdio>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int /*count*/, char** arguments) {
  const pid_t child = fork();
  if (child == 0) {
    execv(arguments[1], arguments + 1);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) != child || !WIFEXITED(status))
    return 125;
  std::fprintf(stderr, "\n%ld", usage.ru_maxrss);
  return WEXITSTATUS(status);
}
