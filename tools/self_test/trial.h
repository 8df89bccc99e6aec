#pragma once

#include "tools/self_test/checks.h"

namespace ral::self_test {

struct Verdict {
  enum class Kind : std::uint8_t { Ok, Skipped, Failed };
  Kind kind = Kind::Ok;
  std::string reason; ///< Raw text, of any number of lines.
};

/// `launcher` is the program and its options. What should be refused, and every tool, is first
/// tried unconfined, so that only the sandbox can be what stops it.
Verdict tryCheck(const Check& check, const World& world, const Words& launcher);

} // namespace ral::self_test
