#pragma once

#include "ir/policy/judge.h"
#include "ir/policy/questions.h"
#include "ir/policy/spelling.h"

namespace ral {

/// "RULE at FILE:LINE", or "RULE (OPTION)" for one that no profile states. Raw text.
std::string cite(const Policy& policy, const Citation& citation);

/// What one layer says of a request.
struct LayerEvidence {
  std::size_t layer = 0;
  bool supports = true;
  std::optional<Citation> allowance; ///< Nothing where the layer lacks one, or sets no limit.
  std::optional<Citation> exclusion;
};

/// The answer to one request, with its reasons. Its texts are raw until `describe` prints them.
struct Explanation {
  bool permitted = true;
  std::string request; ///< Such as "read /etc/hosts" or "net".
  std::string cause;   ///< Empty if it is permitted.
  std::vector<Link> links;
  std::vector<LayerEvidence> layers;
  std::vector<std::string> notes;
  std::vector<std::string> remedies;
};

Explanation examine(const Policy& policy, const Judge& judge, Operation operation,
                    const Resolution& subject);
Explanation examine(const Policy& policy, const Question& question);

/// Such as "base minimal" or "restriction project.ral". Raw text.
std::string nameOfLayer(const Policy& policy, std::size_t layer);

/// One printable line on why `decision` refuses: the exclusion with its file and line, or the
/// missing permission and the layer that lacks it.
std::string causeOfRefusal(const Policy& policy, const Decision& decision);

/// The same, as raw text.
std::string rawCause(const Policy& policy, const Decision& decision);

/// The whole answer, printable and ending in a newline. Its first line starts with `allowed` or
/// `refused`; the others are indented.
std::string describe(const Policy& policy, const Explanation& explanation);

} // namespace ral
