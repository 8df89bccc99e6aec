#pragma once

#include "lowering/linux/plan/layout.h"

namespace ral {

/// Whether the supervisor makes names for the command, rather than only watching it.
bool actsForCommand(const Layout& layout);

/// A seccomp program for the calls that the supervisor must see. Empty where there need be no
/// supervisor, which costs nothing.
std::string trapsOf(const Layout& layout, bool reports);

} // namespace ral
