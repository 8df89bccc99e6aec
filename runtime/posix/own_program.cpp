#include "runtime/posix/own_program.h"

#include "runtime/posix/descriptor.h"

#include <climits>
#include <cstdlib>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace ral {

Path ownProgram() {
  char real[PATH_MAX] = {};
#ifdef __APPLE__
  char started[PATH_MAX] = {};
  std::uint32_t size = sizeof started;
  const bool found = _NSGetExecutablePath(started, &size) == 0 && realpath(started, real);
#else
  const bool found = readlink("/proc/self/exe", real, sizeof real - 1) > 0;
#endif
  if (!found)
    failSystem("find this program's own file");
  return Path() / real;
}

void becomeSelfTest(char** options) {
  const Path launcher = ownProgram();
  const Path program = launcher.parent() / "ralrun-self-test";
  std::vector<const char*> words{program.c_str(), "--launcher", launcher.c_str()};
  do
    words.push_back(*options);
  while (*options++ != nullptr);
  execv(program.c_str(), const_cast<char* const*>(words.data()));
  failSystem("run", program.text());
}

} // namespace ral
