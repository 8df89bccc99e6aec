#include "runtime/linux/doctor.h"
#include "runtime/linux/engines/engine.h"
#include "runtime/linux/launch.h"
#include "runtime/linux/system/numbers.h"
#include "runtime/options/command_line.h"
#include "runtime/posix/own_program.h"

#include <cstdlib>
#include <exception>
#include <malloc.h>
#include <unistd.h>

namespace {

using namespace ral;

/// The first argument picks the modes that `ralc`, the library and the launcher itself call.
int run(std::vector<std::string> arguments) {
  const std::string mode = arguments.empty() ? "" : arguments.front();
  const auto descriptor = [&](std::size_t position) { return leadingNumber(arguments[position]); };
  const auto optionsAfter = [&](std::ptrdiff_t count) {
    return parseLaunchOptions({arguments.begin() + count, arguments.end()}, false);
  };
  if (mode == "--doctor")
    return doctor(arguments.back() == "--json");
  if (mode == "--enter" && arguments.size() == 3)
    enterFromBwrap(Channel(Descriptor(descriptor(1))), Descriptor(descriptor(2)));
  if (mode == "--serve" && arguments.size() > 3)
    serve(optionsAfter(3), descriptor(1), descriptor(2));
  if (mode == "--probe")
    probe(optionsAfter(1));

  const LaunchOptions options = parseLaunchOptions(arguments);
  if (!options.notice)
    launch(options);
  printResult(*options.notice);
  return 0;
}

} // namespace

// Takes the place of libstdc++'s own, which would bring its whole demangler along.
void __gnu_cxx::__verbose_terminate_handler() {
  std::abort();
}

int main(int count, char** arguments) {
  // One heap that grows in large steps saves a launch a dozen system calls.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  try {
    if (count > 1 && std::string_view(arguments[1]) == "--self-test")
      becomeSelfTest(arguments + 2);
    return run({arguments + (count > 0 ? 1 : 0), arguments + count});
  } catch (const std::exception& error) {
    writeAll(STDERR_FILENO, std::string("ralrun: ") + error.what() + '\n');
    const auto* known = dynamic_cast<const Error*>(&error);
    return known ? known->exitStatus() : static_cast<int>(Failure::Setup);
  }
}
