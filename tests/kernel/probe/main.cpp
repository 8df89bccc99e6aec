#include "tests/kernel/probe/probe.h"

#include <cerrno>
#include <cstdio>
#include <unistd.h>

namespace ral::probe {

void die(std::string_view what) {
  std::fprintf(stderr, "probe: %.*s (errno %d)\n", static_cast<int>(what.size()), what.data(),
               errno);
  _exit(99);
}

} // namespace ral::probe

int main(int count, char** arguments) {
  using namespace ral::probe;
  if (count == 1)
    return serve(arguments[0]);
  const std::string_view mode = arguments[1];
  if (mode == "without")
    return runWithout(arguments + 2);
  if (mode == "fault" && count > 7)
    return runWithFault(arguments + 2);
  die("usage: probe [without ... | fault ...]");
}
