#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"

namespace ral {

/// Serves a warm sandbox's `SpawnerRequest`s until `requests` closes. It is confined already, so a
/// command costs one `vfork`, and all commands share one Landlock domain.
///
/// A command's channel carries `Started` or `Failed` and at last `Exited` outwards, and signals and
/// `TakeTerminal` inwards. Closing it kills the command. Where the sandbox can make a terminal of
/// its own, that takes the place of the order's, and its master comes with `Started`.
void serveSpawns(Channel requests, const Job& job);

} // namespace ral
