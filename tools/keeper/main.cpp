#include "runtime/keeper/keeper.h"
#include "runtime/keeper/roster.h"

#include <algorithm>
#include <unistd.h>

namespace {

using namespace ral;

/// Only `ralrun` starts it, with a command line that it has checked.
void run(const std::vector<std::string>& arguments) {
  const std::string mode = arguments.empty() ? "" : arguments.front();
  const auto descriptor = [&](std::size_t position) {
    return Descriptor(std::stoi(arguments[position]));
  };
  if (mode == "--keep" && arguments.size() == 3)
    keepSandbox(descriptor(1), Channel(descriptor(2)));
  else if (mode == "--list" && arguments.size() == 1)
    printResult(listSandboxes());
  else if (mode == "--stop" && arguments.size() == 3)
    stopSandbox(arguments[1], arguments[2]);
  else
    throw Error("ralrun-keeper holds a named sandbox; use `ralrun --name`, `--list` and `--stop`");
}

} // namespace

int main(int count, char** arguments) {
  try {
    run({arguments + std::min(count, 1), arguments + count});
    return 0;
  } catch (const std::exception& error) {
    writeAll(STDERR_FILENO, std::string("ralrun: ") + error.what() + '\n');
    return static_cast<int>(Failure::Setup);
  }
}
