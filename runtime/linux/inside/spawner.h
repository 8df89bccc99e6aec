#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"

namespace ral {

/// Serves a warm sandbox until `requests` closes. It is confined already, so a command costs one
/// `vfork`, and all commands share one Landlock domain.
///
/// A request is a `Command` with four descriptors: a channel of its own and the three streams. That
/// channel carries `Started` or `Failed` and then `Exited` outwards, and `GroupSignal` inwards.
/// Closing it kills the command.
void serveSpawns(const Channel& requests, const Job& job);

} // namespace ral
