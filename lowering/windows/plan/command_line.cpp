#include "lowering/windows/plan/command_line.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

namespace ral::windows {
namespace {

bool isBatchFile(std::string_view name) {
  // Win32 drops trailing dots and spaces before it looks at the extension.
  std::string lowered(name.substr(0, name.find_last_not_of(". ") + 1));
  for (char& letter : lowered)
    letter = static_cast<char>(letter | 0x20);
  return lowered.ends_with(".bat") || lowered.ends_with(".cmd");
}

/// Backslashes are literal unless a quote follows them.
std::string quotedArgument(std::string_view argument) {
  if (!argument.empty() && argument.find_first_of(" \t\n\v\"") == std::string_view::npos)
    return std::string(argument);
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : argument) {
    if (letter == '"')
      text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

} // namespace

std::string commandLine(const Program& program, const std::vector<std::string>& command) {
  if (isBatchFile(program.real.name()))
    throw Error(printable(command.front()) +
                    " is a batch file, and cmd.exe would read its arguments as commands; run it "
                    "through `cmd /c` yourself",
                Failure::Refused);
  // The first word has no escapes, and cmd.exe would take a slash in it for an option.
  std::string line = '"' + program.spelling + '"';
  std::ranges::replace(line, '/', '\\');
  for (std::size_t index = 1; index < command.size(); ++index)
    line += ' ' + quotedArgument(command[index]);
  return line;
}

} // namespace ral::windows
