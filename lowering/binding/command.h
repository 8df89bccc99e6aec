#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral {

/// The first command of a launch, found and judged.
struct Program {
  Path real;
  std::string spelling; ///< What to execute, so that a script sees the name it was called by.
  std::vector<Link> links;
};

/// Finds `word` as a shell in `directory` would, and judges it and its interpreters. Throws an
/// `Error` of status 126 or 127, worded as `ralc explain` words it.
Program judgeProgram(const BoundPolicy& bound, Resolver& resolver, const std::string& word,
                     const Path& directory);

/// Throws an `Error` if the folder at `real` is excluded.
void checkStartingFolder(const BoundPolicy& bound, const Path& real);

/// `judgeProgram`, and then adds the program's interpreters to `bound`.
Program admitProgram(BoundPolicy& bound, const std::string& word, const Path& directory);

} // namespace ral
