#include "tools/ralc/commands/commands.h"
#include "tools/ralc/compilation.h"
#include "tools/ralc/output/policy_text.h"

namespace ral {
namespace {

[[noreturn]] void refuseFormat(const std::string& format, const Compilation& compilation,
                               Console& console) {
  const std::vector<std::string> own = compilation.lowering().formats();
  std::vector<std::string_view> known{"policy", "json"};
  known.insert(known.end(), own.begin(), own.end());
  std::string help = offerChoices(format, known);
  for (const Target other : {Target::Linux, Target::MacOS, Target::Windows})
    if (std::ranges::count(loweringFor(other).formats(), format) > 0)
      help = "add --target " + std::string(nameOf(other));
  console.fail(Code::Usage,
               "the " + std::string(nameOf(compilation.policy().target)) +
                   " target has no format '" + format + "'",
               help);
}

} // namespace

Status execute(const EmitOptions& options, Console& console) {
  if (!options.format)
    console.fail(Code::Usage, "--format is needed", "see ralc emit --help");
  const std::string& format = *options.format;
  Compilation compilation = compileStack(chooseRecipe(options.policy, console), console);
  if (format == "policy" || format == "json") {
    console.print(format == "json" ? formatProjectionAsJson(compilation.projection)
                                   : formatPolicy(compilation.policy()));
    return Status::Yes;
  }

  const Lowering& lowering = compilation.lowering();
  if (std::ranges::count(lowering.formats(), format) == 0)
    refuseFormat(format, compilation, console);
  const std::string& plan = planOf(compilation, console);
  const Emitted emitted = lowering.emit(plan, compilation.bind(), format, options.raw);
  console.flushDiagnostics();
  for (const std::string& caveat : emitted.caveats)
    Console::note(caveat);
  console.print(emitted.bytes);
  return Status::Yes;
}

} // namespace ral
