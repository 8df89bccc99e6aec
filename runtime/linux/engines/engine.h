#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"
#include "runtime/linux/system/processors.h"

#include <functional>
#include <sys/types.h>

namespace ral {

/// A sandbox that an engine has set going. It waits on `channel` for its `FinalSetup`.
struct Running {
  pid_t child = -1;
  Channel channel;
  bool hasPidNamespace = true;
  std::vector<Descriptor> network; ///< The gateway's sockets, as far as they have come.
  Processors processors;
};

/// Bubblewrap ended before the sandbox's first process began.
class BwrapFailure : public EngineFailure {
public:
  enum class Cause : std::uint8_t { NoProc, SetUp, Lasting };
  BwrapFailure(const std::string& message, Cause cause)
      : EngineFailure(Error(message)), cause_(cause) {}
  Cause cause() const { return cause_; }

private:
  Cause cause_;
};

Running startNative(const EarlySetup& early);
/// `tidyUp` is called, in another process, once all in the sandbox have ended.
Running startLandlock(const EarlySetup& early, const std::function<void()>& tidyUp);
/// Returns once the first process is running, or throws a `BwrapFailure`. `trees` are for `stage`.
Running startBwrap(const EarlySetup& early, const FinalSetup& setup, const Path& bubblewrap,
                   bool mountsProc, std::span<const int> trees = {});

/// The bubblewrap on `PATH` or in `/usr/bin` that the confined command could not have put there.
Path findBubblewrap(const BoundPolicy& bound);

/// What `ralrun --enter CHANNEL PROC` does, as the first process in bubblewrap's sandbox.
[[noreturn]] void enterFromBwrap(const Channel& launcher, Descriptor hostProc);

/// Why user namespaces fail with `error` here, and what to do about it.
std::string adviceOnUserNamespaces(int error);

} // namespace ral
