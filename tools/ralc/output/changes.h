#pragma once

#include "ir/analysis/diff.h"

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace ral {

/// Each region gained or lost, with an example request and the rule responsible. Printable.
std::string formatChanges(const Diff& diff, Target target);

/// The same as a comment on a pull request.
std::string formatChangesAsMarkdown(const Diff& diff, Target target);

/// The same as the attributes of a JSON object.
void streamChanges(llvm::json::OStream& out, const Diff& diff, Target target);

} // namespace ral
