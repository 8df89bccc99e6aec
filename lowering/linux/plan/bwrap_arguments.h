#pragma once

#include "lowering/linux/plan/layout.h"

namespace ral {

/// One bubblewrap option with its operands.
using BwrapOption = std::vector<std::string>;

struct BwrapSettings {
  bool offline = false;
  bool mountsProc = true;
  bool sealsKnobs = true; ///< Needed only by root.
  bool staged = false;    ///< The overlays are mounted already.
};

/// The namespaces and mounts of a layout for the `Bwrap` engine. Binds name their source by path.
std::vector<BwrapOption> bwrapOptions(const Layout& layout, BwrapSettings settings);

} // namespace ral
