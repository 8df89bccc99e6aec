#include "ir/base/error.h"
#include "runtime/options/command_line.h"
#include "runtime/windows/launch.h"
#include "runtime/windows/win32.h"

namespace {

using namespace ral;
using windows::print;

constexpr std::string_view ownHelp = R"(
`ralrun --prepare`, run as an administrator after each start of Windows, opens to the sandboxes what
Git, Node and the shells need.
`ralrun --remove-stamps` takes back every permission that launches have added to files.
)";

int run(const std::vector<std::string>& arguments) {
  if (arguments == std::vector<std::string>{"--remove-stamps"}) {
    windows::removeAllStamps();
    return 0;
  }
  if (arguments == std::vector<std::string>{"--prepare"})
    return windows::prepareMachine();
  if (!arguments.empty() && arguments.front() == "--doctor")
    return windows::doctor(arguments.back() == "--json");
  if (!arguments.empty() && arguments.front() == "--self-test")
    return windows::selfTest({arguments.begin() + 1, arguments.end()});
  const LaunchOptions options = parseLaunchOptions(arguments);
  if (!options.notice)
    return windows::launch(options);
  const bool isHelp = options.notice->find("Usage:") != std::string::npos;
  print(STD_OUTPUT_HANDLE, *options.notice + std::string(isHelp ? ownHelp : ""));
  return 0;
}

} // namespace

int wmain(int argc, wchar_t** argv) {
  try {
    std::vector<std::string> arguments;
    for (int index = 1; index < argc; ++index)
      arguments.push_back(windows::narrow(argv[index]));
    return run(arguments);
  } catch (const std::exception& failure) {
    print(STD_ERROR_HANDLE, "ralrun: " + std::string(failure.what()) + '\n');
    const auto* error = dynamic_cast<const Error*>(&failure);
    return error ? error->exitStatus() : static_cast<int>(Failure::Setup);
  }
}
