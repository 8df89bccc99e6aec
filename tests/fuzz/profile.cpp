#include "frontend/load_profile.h"
#include "frontend/render_diagnostics.h"

#include <algorithm>
#include <cstdlib>

using namespace ral;

/// A profile either loads or gets errors, and they are safe to show in a terminal.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  Diagnostics diagnostics;
  const auto file = makeSourceFile("fuzz.ral", {data, size});
  const bool loaded = parseProfile(file, {}, diagnostics).has_value();
  const std::string shown = renderDiagnostics(diagnostics, Colour::Off);
  if (loaded != shown.empty() || shown.find('\x1B') != std::string::npos)
    std::abort();
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    const Span& span = diagnostic.span;
    if (span.begin > span.end || span.end > file->text.size() ||
        span.line != 1 + std::count(file->text.begin(), file->text.begin() + span.begin, '\n'))
      std::abort();
  }
  return 0;
}
