#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"
#include "runtime/linux/system/processors.h"

namespace ral {

/// What an engine hands to the first process besides the `EarlySetup`.
struct Inheritance {
  Processors processors;
  Descriptor hostProc; ///< For the supervisor, where the sandbox has no `/proc`.
};

/// The life of the sandbox's first process: it starts the confined process, sets up the
/// `FinalSetup` that `launcher` sends, and then relays signals, keeps the exclusions and supervises
/// until the command ends. All that it has to say, failures included, goes to `launcher`.
[[noreturn]] void runInit(const EarlySetup& early, const Channel& launcher,
                          Inheritance inheritance = {});

} // namespace ral
