#pragma once

#include "lowering/binding/explanation.h"
#include "tools/ralc/compilation.h"

namespace ral {

/// Judges `word` as a shell in `directory` would find it: `~/` is the home folder, and a bare name
/// to run is looked up on `PATH`.
Explanation examineWord(const BoundPolicy& bound, Operation operation, const std::string& word,
                        const Path& directory);

/// Reports each of the manifest entry's expectations that is false.
void checkExpectations(const Recipe& recipe, const Compilation& compilation,
                       Diagnostics& diagnostics);

} // namespace ral
