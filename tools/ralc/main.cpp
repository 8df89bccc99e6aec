#include "ir/base/error.h"
#include "runtime/posix/descriptor.h"
#include "tools/ralc/command_line.h"
#include "tools/ralc/commands/commands.h"

#include <unistd.h>

int main(int argc, char** argv) {
  ral::Console console;
  int status = static_cast<int>(ral::Status::BadInput);
  try {
    const ral::Invocation invocation = ral::parseCommandLine({argv + 1, argv + argc}, console);
    status = static_cast<int>(
        std::visit([&](const auto& options) { return execute(options, console); }, invocation));
    console.flushDiagnostics();
  } catch (const ral::Stopped&) {
    console.flushDiagnostics();
  } catch (const std::exception& error) {
    console.flushDiagnostics();
    ral::writeAll(STDERR_FILENO, std::string("ralc: ") + error.what() + "\n");
    // `ralc run` fails as `ralrun` would have.
    const auto* launch = dynamic_cast<const ral::Error*>(&error);
    if (launch != nullptr && argc > 1 && std::string_view(argv[1]) == "run")
      status = launch->exitStatus();
  }
  return status;
}
