#include "runtime/linux/inside/prober.h"

#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr int checkOnly = 0x10000; // AT_EXECVE_CHECK, Linux 6.14.

char answer(char operation, const char* path) {
  switch (operation) {
  case 'r':
    return Descriptor(open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)) ? 'y' : 'n';
  case 'w':
    return access(path, W_OK) == 0 ? 'y' : 'n';
  case 'x': {
    const char* const arguments[] = {path, nullptr};
    if (syscall(SYS_execveat, AT_FDCWD, path, arguments, arguments + 1, checkOnly) == 0)
      return 'y';
    return errno == EINVAL ? '?' : 'n';
  }
  default:
    return '?';
  }
}

} // namespace

void answerProbes(const std::vector<std::string>& requests) {
  std::string answers;
  for (const std::string& request : requests)
    answers += request.empty() ? '?' : answer(request.front(), request.c_str() + 1);
  writeAll(STDOUT_FILENO, answers);
}

} // namespace ral
