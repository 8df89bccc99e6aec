#pragma once

#include "runtime/linux/supervisor/request.h"

#include <functional>
#include <sys/stat.h>

namespace ral {

using Open = std::function<Descriptor()>;

/// Runs `open`, which may wait for the other end of a FIFO, until the caller gets a signal or goes.
Descriptor openPatiently(const Request& request, const Open& open);

/// Whether this is `/dev/tty`, which is another file to each session.
bool isOwnTerminal(const struct statx& status);
/// What that is to the caller. `open` opens what it is to the supervisor.
Descriptor openTerminalOf(const Caller& caller, std::uint64_t flags, const Open& open);

} // namespace ral
