#include "tools/ralc/commands/commands.h"
#include "tools/ralc/input/stack.h"
#include "tools/ralc/output/findings.h"
#include "tools/ralc/questions.h"

#include "ir/base/error.h"
#include "lowering/binding/command.h"

namespace ral {
namespace {

void checkWorkingFolder(const Compilation& compilation, Diagnostics& diagnostics) {
  const BoundPolicy bound = compilation.bind();
  try {
    checkStartingFolder(bound, compilation.directory);
  } catch (const Error& error) {
    diagnostics.report(Code::ExcludedWorkingFolder, {}, std::string("a command ") + error.what(),
                       "narrow the exclusion, or start commands elsewhere with --chdir");
  }
}

} // namespace

Status execute(const CheckOptions& options, Console& console) {
  std::vector<std::string> inputs;
  try {
    for (Recipe& recipe : chooseBuilds(options.policy, console)) {
      recipe.strict = options.strict;
      recipe.profile.relocatable |= options.relocatable;
      inputs = inputsOf(recipe);
      Compilation compilation = compileStack(recipe, console);
      planOf(compilation, console);
      checkWorkingFolder(compilation, console.diagnostics());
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
