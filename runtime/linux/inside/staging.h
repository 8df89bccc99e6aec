#pragma once

// Changes to the host's tree as an engine's own namespace has it, so that plain binds then give
// what the layout asks for.

#include "lowering/linux/plan/layout.h"
#include "runtime/posix/descriptor.h"

#include <span>

namespace ral {

/// Mounts the first of `trees` at the places in `layout.staged`, and those before the very last at
/// the places in `layout.drafted`.
void stage(const Layout& layout, std::span<const Descriptor> trees);

/// Bubblewrap has no option for `noexec`, but keeps that of a source.
void stageNoExec(const Layout& layout);

} // namespace ral
