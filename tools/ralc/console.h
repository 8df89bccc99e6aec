#pragma once

#include "ir/diagnostics/diagnostic.h"

#include <exception>

namespace ral {

/// `ralc`'s exit statuses.
enum class Status : std::uint8_t { Yes = 0, No = 1, BadInput = 2 };

constexpr Status statusOf(bool yes) {
  return yes ? Status::Yes : Status::No;
}

/// Ends a command whose errors are already among the diagnostics.
struct Stopped : std::exception {};

/// Where a command's results and diagnostics go.
class Console {
public:
  Diagnostics& diagnostics() { return diagnostics_; }

  /// Reports an error that has no place in a file, and stops the command.
  [[noreturn]] void fail(Code code, std::string message, std::string help = {});
  void stopOnErrors() const;
  /// Unwraps the result of a stage that returns nothing once it has reported an error.
  template <class Value>
  Value require(std::optional<Value> value) const {
    if (!value)
      throw Stopped();
    stopOnErrors();
    return std::move(*value);
  }

  /// To standard output.
  void print(std::string_view result);
  /// To standard error, each diagnostic once however many targets found it.
  void flushDiagnostics();
  /// Hands over the diagnostics, each once, for a command that prints them as its result.
  Diagnostics takeDiagnostics();
  static void note(std::string_view text);

private:
  Diagnostics diagnostics_;
};

/// "did you mean X?" if one of `known` is near `word`, else the whole list.
std::string offerChoices(std::string_view word, const std::vector<std::string_view>& known);

} // namespace ral
