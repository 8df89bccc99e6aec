#include "ir/diagnostics/suggestion.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace ral {

std::string nearest(std::string_view word, std::span<const std::string_view> known) {
  std::string_view best;
  std::size_t bestDistance = SIZE_MAX;
  for (const std::string_view candidate : known) {
    // Swapping two letters costs two edits, and is the commonest slip in a short word.
    const bool reordered = std::ranges::is_permutation(word, candidate);
    const auto limit = static_cast<unsigned>((candidate.size() + 2) / 3);
    const unsigned distance =
        reordered ? 1 : llvm::StringRef(word).edit_distance_insensitive(candidate, true, limit);
    if (distance <= limit && distance < candidate.size() && distance < bestDistance) {
      best = candidate;
      bestDistance = distance;
    }
  }
  return std::string(best);
}

} // namespace ral
