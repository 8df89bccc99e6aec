#pragma once

#include "ir/base/path.h"

#include <cstdint>
#include <memory>

namespace ral {

/// A profile, manifest or host description, as it was read.
struct SourceFile {
  std::string name; ///< As rules and diagnostics cite it: the user's spelling, or a base's name.
  std::string text;
  std::optional<Path> path; ///< Where it is on this machine; nothing for a built-in.
};

/// Bytes of a source file. Diagnostics about a command line have no file.
struct Span {
  std::shared_ptr<const SourceFile> file;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t line = 0;
};

enum class Severity : std::uint8_t { Error, Warning };

enum class Code : std::uint16_t {
#define RAL_DIAGNOSTIC(Name, id, severity, summary) Name,
#include "ir/diagnostics/codes.def"
#undef RAL_DIAGNOSTIC
};

struct CodeInfo {
  std::string_view id; ///< Stable: users script against it.
  Severity severity;
  std::string_view summary;
};

inline constexpr CodeInfo codeTable[] = {
#define RAL_DIAGNOSTIC(Name, id, severity, summary) {id, Severity::severity, summary},
#include "ir/diagnostics/codes.def"
#undef RAL_DIAGNOSTIC
};

constexpr const CodeInfo& infoOf(Code code) {
  return codeTable[static_cast<std::size_t>(code)];
}

/// Its texts are raw; whoever prints them makes them safe for the medium.
struct Diagnostic {
  Code code;
  Span span;
  std::string message;
  std::string help;        ///< The fix in words, if there is one.
  std::string replacement; ///< What to write in place of `span`, if that is the fix.
};

/// Collects what the stages find, so that independent errors are reported together.
class Diagnostics {
public:
  void report(Code code, Span span, std::string message, std::string help = {},
              std::string replacement = {}) {
    errors_ += infoOf(code).severity == Severity::Error ? 1 : 0;
    all_.push_back(
        {code, std::move(span), std::move(message), std::move(help), std::move(replacement)});
  }
  std::size_t errorCount() const { return errors_; }
  const std::vector<Diagnostic>& all() const { return all_; }

private:
  std::vector<Diagnostic> all_;
  std::size_t errors_ = 0;
};

} // namespace ral
