#include "tools/ralc/console.h"

#include "frontend/render_diagnostics.h"
#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/diagnostics/suggestion.h"
#include "runtime/posix/descriptor.h"

#include <llvm/ADT/StringExtras.h>

#include <cstdlib>
#include <set>
#include <unistd.h>

namespace ral {
namespace {

Colour colourOfErrors() {
  const char* noColour = std::getenv("NO_COLOR");
  const bool refused = noColour != nullptr && *noColour != '\0';
  return !refused && isatty(STDERR_FILENO) != 0 ? Colour::On : Colour::Off;
}

} // namespace

void Console::fail(Code code, std::string message, std::string help) {
  diagnostics_.report(code, {}, std::move(message), std::move(help));
  throw Stopped();
}

void Console::stopOnErrors() const {
  if (diagnostics_.errorCount() > 0)
    throw Stopped();
}

void Console::print(std::string_view result) {
  try {
    printResult(result);
  } catch (const Error& error) {
    fail(Code::CannotWrite, error.what());
  }
}

void Console::flushDiagnostics() {
  if (!diagnostics_.all().empty())
    writeAll(STDERR_FILENO, renderDiagnostics(takeDiagnostics(), colourOfErrors()));
}

Diagnostics Console::takeDiagnostics() {
  const Diagnostics all = std::exchange(diagnostics_, {});
  std::set<std::tuple<std::string_view, std::uint32_t, std::string_view>> seen;
  Diagnostics distinct;
  for (const Diagnostic& each : all.all()) {
    const std::string_view file = each.span.file ? each.span.file->name : std::string_view();
    if (seen.emplace(file, each.span.begin, each.message).second)
      distinct.report(each.code, each.span, each.message, each.help, each.replacement);
  }
  return distinct;
}

void Console::note(std::string_view text) {
  writeAll(STDERR_FILENO, "note: " + printable(text) + "\n");
}

std::string offerChoices(std::string_view word, const std::vector<std::string_view>& known) {
  const std::string near = nearest(word, known);
  return near.empty() ? "the choices are " + llvm::join(known, ", ") : "did you mean " + near + "?";
}

} // namespace ral
