#pragma once

#include "ir/diagnostics/diagnostic.h"

#include <exception>
#include <span>

namespace ral {

/// A span of the file being loaded.
struct Extent {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t line = 1;

  Extent through(Extent last) const { return {begin, last.end, line}; }
};

/// The errors of one file. Each is kept once, however often a spread repeats its cause.
class Reporter {
public:
  /// Unwinds to `collect`.
  struct Abandoned : std::exception {};

  /// Runs `stages` with a reporter for `file`, and passes on its errors in the order of the file.
  /// Nothing if there were any.
  template <typename Stages>
  static auto collect(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics,
                      Stages stages) {
    Reporter reporter(file);
    std::optional<decltype(stages(reporter))> result;
    try {
      result = stages(reporter);
    } catch (const Abandoned&) {
      result.reset();
    }
    if (reporter.flush(diagnostics))
      result.reset();
    return result;
  }

  void error(Code code, Extent where, std::string message, std::string help = {},
             std::string replacement = {});
  /// An error after which the rest of the file cannot be read.
  [[noreturn]] void fatal(Code code, Extent where, std::string message, std::string help = {});
  /// Suggests the nearest of `known`, or else lists them. Both are shown after `sigil`.
  void unknown(Code code, Extent where, std::string_view what, std::string_view word,
               std::span<const std::string_view> known, std::string_view sigil = {});

  const std::shared_ptr<const SourceFile>& file() const { return file_; }
  Span span(Extent extent) const { return {file_, extent.begin, extent.end, extent.line}; }
  std::string_view text(Extent extent) const {
    return std::string_view(file_->text).substr(extent.begin, extent.end - extent.begin);
  }

private:
  explicit Reporter(std::shared_ptr<const SourceFile> file) : file_(std::move(file)) {}
  bool flush(Diagnostics& diagnostics);

  std::shared_ptr<const SourceFile> file_;
  std::vector<Diagnostic> errors_;
};

/// Users' text in a message: quoted, and cut short if it is long.
std::string excerpt(std::string_view text);

} // namespace ral
