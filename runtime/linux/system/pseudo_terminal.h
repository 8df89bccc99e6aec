#pragma once

#include "runtime/posix/descriptor.h"

namespace ral {

struct PseudoTerminal {
  Descriptor master; ///< Does not block.
  Descriptor slave;

  /// A new one with the settings and size of `model`. On failure `slave` is empty.
  static PseudoTerminal like(int model);
};

void copyTerminalSize(int from, int to);

} // namespace ral
