#include "tools/ralc/commands/commands.h"
#include "tools/ralc/input/stack.h"
#include "tools/ralc/output/findings.h"
#include "tools/ralc/questions.h"

namespace ral {

Status execute(const CheckOptions& options, Console& console) {
  std::vector<std::string> inputs;
  try {
    for (Recipe& recipe : chooseBuilds(options.policy, console)) {
      recipe.strict = options.strict;
      recipe.profile.relocatable |= options.relocatable;
      inputs = inputsOf(recipe);
      Compilation compilation = compileStack(recipe, console);
      planOf(compilation, console);
      checkExpectations(recipe, compilation, console.diagnostics());
    }
    console.stopOnErrors();
  } catch (const Stopped&) {
    // In the other styles the errors are the result.
    if (options.style == Style::Text)
      throw;
  }
  if (options.style == Style::Text)
    return Status::Yes;

  const Diagnostics diagnostics = console.takeDiagnostics();
  const std::vector<Finding> findings = findingsOf(diagnostics);
  console.print(options.style == Style::Json
                    ? formatFindingsAsJson(findings)
                    : formatFindingsAsSarif(findings, inputs.empty() ? "" : inputs.back()));
  return diagnostics.errorCount() == 0 ? Status::Yes : Status::BadInput;
}

} // namespace ral
