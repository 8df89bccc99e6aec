#pragma once

#include "runtime/linux/sandbox.h"
#include "runtime/portable/linux/seccomp.h"

namespace ral {

/// Whether the supervisor makes names for the command, rather than only watching it.
bool actsForCommand(const Layout& layout);
bool needsSupervisor(const Sandbox& sandbox);

/// The calls that the supervisor must see. None where there is no supervisor, which costs nothing.
std::vector<seccomp::Filter> trapsOf(const Sandbox& sandbox);

} // namespace ral
