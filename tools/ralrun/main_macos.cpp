#include "ir/base/error.h"
#include "runtime/macos/launch.h"
#include "runtime/options/command_line.h"
#include "runtime/posix/descriptor.h"
#include "runtime/posix/own_program.h"

#include <unistd.h>

int main(int argc, char** argv) {
  using namespace ral;
  try {
    if (argc > 1 && std::string_view(argv[1]) == "--self-test")
      becomeSelfTest(argv + 2);
    const LaunchOptions options = parseLaunchOptions({argv + 1, argv + argc});
    if (options.notice)
      return writeAll(STDOUT_FILENO, *options.notice) ? 0 : static_cast<int>(Failure::Setup);
    macos::launch(options);
  } catch (const std::exception& failure) {
    writeAll(STDERR_FILENO, "ralrun: " + std::string(failure.what()) + '\n');
    const auto* error = dynamic_cast<const Error*>(&failure);
    return error ? error->exitStatus() : static_cast<int>(Failure::Setup);
  }
}
