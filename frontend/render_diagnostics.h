#pragma once

#include "ir/diagnostics/diagnostic.h"

namespace ral {

enum class Colour : bool { Off, On };

/// The text for standard error: each diagnostic with its place, code, source line, caret and fix.
/// Users' control characters are escaped, so the result is safe for a terminal.
std::string renderDiagnostics(const Diagnostics& diagnostics, Colour colour);

/// Lines and columns count from 1. Columns count code points, and the end is exclusive, as in
/// SARIF. All are 0 for a span with no file.
struct Region {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t endLine = 0;
  std::uint32_t endColumn = 0;
};

Region regionOf(const Span& span);

} // namespace ral
