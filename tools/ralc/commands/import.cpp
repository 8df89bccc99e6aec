#include "tools/ralc/import/import.h"

#include "frontend/load_profile.h"
#include "tools/ralc/commands/commands.h"
#include "tools/ralc/input/machine.h"
#include "tools/ralc/output/files.h"

namespace ral {

Status execute(const ImportOptions& options, Console& console) {
  if (options.files.size() != 1)
    console.fail(Code::Usage, "import takes one file", "see ralc import --help");
  const std::string& file = options.files.front();
  if (options.output && realPathOf(*options.output) == realPathOf(file))
    console.fail(Code::Usage, "the profile would replace the settings", "give -o another name");
  const std::string text = importSettings(file, console);
  // Settings can hold what no profile may, such as a variable with a blank in its name.
  console.require(
      parseProfile(makeSourceFile("imported from " + file, text), {}, console.diagnostics()));
  writeFile(options.output.value_or("-"), text, console);
  return Status::Yes;
}

} // namespace ral
