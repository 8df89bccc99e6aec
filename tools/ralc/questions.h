#pragma once

#include "lowering/binding/explanation.h"
#include "tools/ralc/compilation.h"

namespace ral {

/// Judges `word` as a shell in `directory` would find it: `~/` is the home folder, and a bare name
/// to run is looked up on `PATH`.
Explanation examineWord(const BoundPolicy& bound, Operation operation, const std::string& word,
                        const Path& directory);

/// As the policy answers it, but judging a variable with the value that the host gives it, which
/// the answer never shows.
Explanation examineOnHost(const BoundPolicy& bound, const Question& question);

/// Reports each of the manifest entry's expectations that is false.
void checkExpectations(const Recipe& recipe, const Compilation& compilation,
                       Diagnostics& diagnostics);

} // namespace ral
