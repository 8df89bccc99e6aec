#include "frontend/reporter.h"

#include "frontend/source_file.h"
#include "ir/diagnostics/suggestion.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ral {
namespace {

constexpr std::size_t maxErrors = 100;
constexpr std::size_t maxListed = 16;

} // namespace

void Reporter::error(Code code, Extent where, std::string message, std::string help,
                     std::string replacement) {
  if (std::ranges::any_of(errors_, [&](const Diagnostic& earlier) {
        return earlier.code == code && earlier.span.begin == where.begin &&
               earlier.message == message;
      }))
    return;
  if (errors_.size() == maxErrors)
    fatal(Code::TooManyErrors, where, "stopped after 100 errors in this file");
  errors_.push_back(
      {code, span(where), std::move(message), std::move(help), std::move(replacement)});
}

void Reporter::fatal(Code code, Extent where, std::string message, std::string help) {
  errors_.push_back({code, span(where), std::move(message), std::move(help), {}});
  throw Abandoned();
}

void Reporter::unknown(Code code, Extent where, std::string_view what, std::string_view word,
                       std::span<const std::string_view> known, std::string_view sigil) {
  const std::string prefix(sigil);
  std::string message = "unknown " + std::string(what) + " " + excerpt(prefix + std::string(word));
  const std::string near = nearest(word, known);
  if (!near.empty())
    return error(code, where, std::move(message), "did you mean " + excerpt(prefix + near) + "?",
                 prefix + near);
  std::string help;
  if (!known.empty() && known.size() <= maxListed)
    help = (known.size() == 1 ? "expected " : "expected one of ") + prefix +
           llvm::join(known, ", " + prefix);
  error(code, where, std::move(message), std::move(help));
}

bool Reporter::flush(Diagnostics& diagnostics) {
  std::ranges::stable_sort(errors_, {}, [](const Diagnostic& error) {
    return error.code == Code::TooManyErrors ? UINT32_MAX : error.span.begin;
  });
  for (Diagnostic& error : errors_)
    diagnostics.report(error.code, std::move(error.span), std::move(error.message),
                       std::move(error.help), std::move(error.replacement));
  return !errors_.empty();
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 80;
  if (text.size() <= longest)
    return "'" + std::string(text) + "'";
  std::size_t cut = longest;
  while (cut > 0 && isContinuationByte(text[cut]))
    --cut;
  return "'" + std::string(text.substr(0, cut)) + "...'";
}

} // namespace ral
