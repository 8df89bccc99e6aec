#include "ir/base/error.h"
#include "ir/base/text.h"
#include "tools/self_test/probe.h"
#include "tools/self_test/trial.h"

#include <array>
#include <csignal>
#include <iomanip>
#include <iostream>

namespace ral::self_test {
namespace {

constexpr std::string_view help =
    R"(Tries the launcher's promises on this machine, in a temporary folder.

Usage: ralrun-self-test [--launcher PROGRAM] [--engine ENGINE]

Exits with 0 if they hold, 1 if any fails, and 125 if it cannot try.
)";

volatile std::sig_atomic_t interruption = 0;

/// The launcher and its options.
Words launcherFor(const Words& arguments) {
  Words launcher{textOf(ownFile().replace_filename(std::string("ralrun") + programSuffix))};
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& option = *next++;
    if (option.starts_with("--engine="))
      launcher.push_back(option);
    else if (option == "--engine" && next != arguments.end())
      launcher.push_back("--engine=" + *next++);
    else if (option == "--launcher" && next != arguments.end())
      launcher.front() = textOf(fs::absolute(pathOf(*next++)));
    else
      throw Error("cannot use '" + printable(option) + "'\n" + std::string(help));
  }
  return launcher;
}

/// The lines of a program's output, fit for a terminal.
Words linesOf(std::string text) {
  std::erase(text, '\r');
  Words lines;
  for (const std::string_view line : split(text, '\n'))
    lines.push_back(printable(line));
  return lines;
}

void printRow(const Check& check, const Verdict& verdict) {
  constexpr std::array names{"ok", "skipped", "FAILED"};
  constexpr std::size_t mostLines = 8;
  std::cout << std::left << std::setw(9) << names[static_cast<std::size_t>(verdict.kind)]
            << std::setw(13) << check.policy << check.promise;
  Words lines = linesOf(verdict.reason);
  lines.resize(std::min(lines.size(), mostLines));
  for (const std::string& line : lines)
    std::cout << (&line == &lines.front() ? ": " : "\n           | ") << line;
  std::cout << '\n' << std::flush;
}

void printHeading(const World& world, Words launcher) {
  launcher.emplace_back("--version");
  const Outcome version = world.run(launcher);
  const Words lines = linesOf(version.output);
  if (version.status != 0 || lines.empty())
    throw Error("cannot use the launcher" + (lines.empty() ? "" : ": " + lines.front()));
  std::cout << lines.front() << " on " << printable(describeMachine());
  for (std::size_t index = 1; index + 1 < launcher.size(); ++index)
    std::cout << ", " << printable(launcher[index]);
  std::cout << "\n\n";
}

int selfTest(const Words& launcher) {
  if (thisSystem == Target::Linux &&
      contentsOf("/proc/self/attr/current").find("ralrun_command") != std::string::npos)
    throw Error("AppArmor lets nothing that ralrun starts make a sandbox\n  run ralrun-self-test "
                "directly");
  // The temporary folder goes even if the user, or the reader of the table, does not wait.
  const auto note = [](int number) { interruption = number; };
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
#ifdef SIGPIPE
  std::signal(SIGPIPE, note);
#endif
  const World world;
  printHeading(world, launcher);
  std::array<int, 3> counts{};
  for (const Check& check : checksIn(world)) {
    const Verdict verdict = tryCheck(check, world, launcher);
    if (interruption != 0)
      break;
    printRow(check, verdict);
    ++counts[static_cast<std::size_t>(verdict.kind)];
  }
  // The ledger is the temporary home's, so this takes back only what the checks added.
  if (thisSystem == Target::Windows)
    world.run({launcher.front(), "--remove-stamps"});
  if (interruption != 0)
    return 128 + interruption;
  const auto [passed, skipped, failed] = counts;
  std::cout << '\n' << passed << " ok, " << skipped << " skipped, " << failed << " failed\n";
  return failed == 0 && passed > 0 ? 0 : 1;
}

} // namespace

int run(const Words& arguments) {
  try {
    if (!arguments.empty() && arguments.front() == probeOption)
      return attempt({arguments.begin() + 1, arguments.end()});
    if (arguments != Words{"--help"})
      return selfTest(launcherFor(arguments));
    std::cout << help;
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "ralrun-self-test: " << error.what() << '\n';
    return static_cast<int>(Failure::Setup);
  }
}

} // namespace ral::self_test
