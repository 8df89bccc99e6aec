#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"

namespace ral {

/// The life of the process that is to be confined. It does its share of the set-up while the first
/// process makes the mounts. Through `gate` it gets its `Job` and the Landlock ruleset, answers
/// `Ready` with the supervisor's listener, and goes on when that is answered in turn.
[[noreturn]] void runConfined(const EarlySetup& early, Channel gate);

} // namespace ral
