#pragma once

#include "runtime/linux/sandbox.h"
#include "runtime/linux/system/channel.h"
#include "runtime/linux/system/landlock.h"

namespace ral {

/// The life of the process that is to be confined. It does its share of the set-up while the first
/// process makes the mounts, says `Ready` through `gate`, and goes on when that answers `Ready`.
[[noreturn]] void runConfined(const Sandbox& sandbox, const Ruleset* ruleset, Channel gate);

} // namespace ral
