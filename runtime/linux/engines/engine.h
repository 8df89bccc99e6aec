#pragma once

#include "runtime/linux/sandbox.h"
#include "runtime/linux/system/channel.h"

#include <sys/types.h>

namespace ral {

/// A sandbox that an engine has set going. Whether its command starts, `channel` will tell.
struct Running {
  pid_t child = -1;
  Channel channel;
  Descriptor complaints; ///< What bubblewrap has printed.
};

Running startNative(const Sandbox& sandbox);
Running startLandlock(const Sandbox& sandbox);
Running startBwrap(const Sandbox& sandbox, const Path& bubblewrap, bool mountsProc);

/// The bubblewrap on `PATH` or in `/usr/bin` that the confined command could not have put there.
Path findBubblewrap(const BoundPolicy& bound);

/// What `ralrun --enter CHANNEL PROC` does, as the first process in bubblewrap's sandbox.
[[noreturn]] void enterFromBwrap(const Channel& launcher, Descriptor hostProc);

/// Why user namespaces fail with `error` here, and what to do about it.
std::string adviceOnUserNamespaces(int error);

} // namespace ral
