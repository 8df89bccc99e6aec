#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// A file that the own home starts with. It follows `text` for as long as the command leaves it be.
struct Seed {
  Path at; ///< As the command sees it.
  std::string text;
};

/// Takes out each rule that withholds tokens and whose file now holds one. Returns, without their
/// tokens, the files that the stack gave only by such a rule.
std::vector<Seed> redactSettings(Projection& projection, const FileSystem& files, Fold fold);

} // namespace ral
