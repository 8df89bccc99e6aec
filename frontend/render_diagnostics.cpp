#include "frontend/render_diagnostics.h"

#include "frontend/source_file.h"
#include "ir/base/text.h"

#include <fmt/format.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/Unicode.h>
#include <llvm/Support/WithColor.h>

#include <algorithm>

namespace ral {
namespace {

constexpr std::size_t maxShown = 200;     ///< Of each severity.
constexpr std::size_t contextBytes = 100; ///< Of a long line, on each side of a span's start.

/// LLVM asks the stream whether it is a terminal, and only the caller knows.
class TextStream : public llvm::raw_string_ostream {
public:
  TextStream(std::string& text, Colour colour) : raw_string_ostream(text) {
    enable_colors(colour == Colour::On);
  }
  bool has_colors() const override { return colors_enabled(); }
};

/// The part of `offset`'s line that comes before it.
std::string_view lineUpTo(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return before.substr(before.rfind('\n') + 1);
}

std::uint32_t columnAt(std::string_view text, std::size_t offset) {
  const std::string_view before = lineUpTo(text, offset);
  return 1 + before.size() - std::ranges::count_if(before, isContinuationByte);
}

std::size_t characterStart(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && isContinuationByte(text[offset]))
    --offset;
  return offset;
}

std::string shown(std::string_view source) {
  std::string text(source);
  std::ranges::replace(text, '\t', ' ');
  return printable(text);
}

std::size_t widthOf(const std::string& text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? columnAt(text, text.size()) - 1 : static_cast<std::size_t>(width);
}

/// SourceMgr's own excerpt passes control characters through, and has no caret on a line that is
/// not ASCII.
void printExcerpt(llvm::raw_ostream& out, const Diagnostic& diagnostic) {
  const Span& span = diagnostic.span;
  const std::string_view text = span.file->text;
  const std::string_view before = lineUpTo(text, span.begin);
  std::string_view after = text.substr(std::min<std::size_t>(span.begin, text.size()));
  after = after.substr(0, after.find('\n'));

  const std::size_t skipped =
      characterStart(before, before.size() - std::min(before.size(), contextBytes));
  const std::string_view kept = after.substr(0, characterStart(after, contextBytes));
  const std::string lead = (skipped > 0 ? "..." : "") + shown(before.substr(skipped));
  const std::size_t marked = widthOf(shown(kept.substr(0, span.end - span.begin)));

  const std::string margin = fmt::format("{:5} | {:{}}", "", "", widthOf(lead));
  out << fmt::format("{:5} | {}{}{}\n", span.line, lead, shown(kept),
                     kept.size() < after.size() ? "..." : "")
      << margin;
  llvm::WithColor(out, llvm::raw_ostream::GREEN, true)
      << '^' << std::string(std::max<std::size_t>(marked, 1) - 1, '~');
  out << '\n';
  if (!diagnostic.replacement.empty()) {
    out << margin;
    llvm::WithColor(out, llvm::raw_ostream::GREEN) << printable(diagnostic.replacement);
    out << '\n';
  }
}

std::string placeOf(const Span& span) {
  if (!span.file)
    return "ralc";
  if (span.line == 0)
    return printable(span.file->name);
  return fmt::format("{}:{}:{}", printable(span.file->name), span.line,
                     columnAt(span.file->text, span.begin));
}

void print(llvm::raw_ostream& out, const Diagnostic& diagnostic) {
  const CodeInfo& info = infoOf(diagnostic.code);
  const auto kind =
      info.severity == Severity::Error ? llvm::SourceMgr::DK_Error : llvm::SourceMgr::DK_Warning;
  llvm::SMDiagnostic(placeOf(diagnostic.span), kind,
                     fmt::format("{} [{}]", printable(diagnostic.message), info.id))
      .print(nullptr, out);
  if (diagnostic.span.file && diagnostic.span.line != 0)
    printExcerpt(out, diagnostic);
  if (!diagnostic.help.empty()) {
    llvm::WithColor(out, llvm::raw_ostream::CYAN, true) << "  help: ";
    out << printable(diagnostic.help) << '\n';
  }
}

} // namespace

std::string renderDiagnostics(const Diagnostics& diagnostics, Colour colour) {
  if (diagnostics.all().empty())
    return {};
  std::string text;
  TextStream out(text, colour);
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t hidden = 0;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    std::size_t& count = infoOf(diagnostic.code).severity == Severity::Error ? errors : warnings;
    if (++count <= maxShown)
      print(out, diagnostic);
    else
      ++hidden;
  }
  if (hidden > 0)
    out << "ralc: " << hidden << " more not shown\n";
  return text;
}

Region regionOf(const Span& span) {
  if (!span.file || span.line == 0)
    return {};
  const std::string_view text = span.file->text;
  const auto lines = std::ranges::count(text.substr(span.begin, span.end - span.begin), '\n');
  return {span.line, columnAt(text, span.begin), span.line + static_cast<std::uint32_t>(lines),
          columnAt(text, span.end)};
}

} // namespace ral
