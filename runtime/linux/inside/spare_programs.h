#pragma once

#include "runtime/linux/system/landlock.h"

namespace ral {

/// Landlock knows a program by its inode, and takes no rule once the command runs. So a few empty
/// files in `folder`, which the command cannot reach, get a rule now. The launcher fills one and
/// mounts it where the host has replaced an allowed program.
void makeSparePrograms(int folder, const Ruleset& ruleset);

} // namespace ral
