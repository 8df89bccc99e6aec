#pragma once

#include "runtime/linux/sandbox.h"
#include "runtime/linux/system/channel.h"

namespace ral {

/// The life of the sandbox's first process: it starts the confined process, sets up the `Sandbox`
/// that `launcher` sends, and then relays signals, keeps the exclusions and supervises until that
/// ends. All that it has to say, failures included, goes to `launcher`. `hostProc` serves the
/// supervisor where the sandbox has no `/proc`.
[[noreturn]] void runInit(const Enclosure& enclosure, const Channel& launcher,
                          Descriptor hostProc = {});

} // namespace ral
