#include "tools/ralc/suggest/suggestion.h"

#include "ir/base/text.h"
#include "tools/ralc/output/profile_text.h"

namespace ral {

std::string formatSuggestion(const Suggestion& suggestion) {
  std::string text = suggestion.unmended.empty() ? "" : "# Refused, and not allowed here:\n";
  for (const auto& [request, reason] : suggestion.unmended)
    text += "#   " + printable(request) + ": " + printable(reason) + "\n";
  return text + formatProfile(suggestion.fragment, EmptyFiles::Omitted);
}

} // namespace ral
