#pragma once

#include "ir/base/file_system.h"
#include "ir/profile.h"
#include "tools/ralc/suggest/report.h"

namespace ral {

/// A refusal that no fragment should or can mend. Its texts are raw.
struct Unmended {
  std::string request;
  std::string reason;
  auto operator<=>(const Unmended&) const = default;
};

struct Suggestion {
  Profile fragment;
  std::vector<Unmended> unmended;
};

/// `fragment`, with the allowances that the report calls for merged into it.
Suggestion suggest(const RunReport& report, Profile fragment, const FileSystem& here);

/// The fragment as a profile, beneath a comment on what it does not mend. Printable.
std::string formatSuggestion(const Suggestion& suggestion);

} // namespace ral
