#pragma once

#include "runtime/linux/engines/engine.h"
#include "runtime/linux/outside/follower.h"
#include "runtime/linux/outside/gateway_process.h"
#include "runtime/linux/outside/terminal.h"

#include <functional>

namespace ral {

/// Stands in for the command towards its caller: signals go in, and stops come out.
class Monitor {
public:
  using Listener = std::function<void(const Attempt&)>;

  Monitor(Running running, Terminal& terminal);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor();

  /// Throws an `Error` unless the command is known to have started. Signals wait until then.
  void start(const FinalSetup& setup, std::span<const int> descriptors, Listener listener);
  /// The command's wait status, once everything in the sandbox has ended. `gateway` may be null.
  int awaitExit(GatewayProcess* gateway);
  /// The limit that the first process saw the command reach.
  std::optional<Resource> reached() const { return reached_; }

private:
  /// Nothing for a message that needs no more attention.
  std::optional<Message> receive();
  void serveAllowanceRequest();
  void forward(Signal signal);
  void stopWithCommand(int number);
  void lendTerminal();
  void reap();

  Running running_;
  Terminal& terminal_;
  Listener listener_;
  SignalQueue signals_;
  std::optional<Follower> follower_;
  Channel allowanceRequests_;
  Descriptor caller_; ///< The library's caller, whose forked children may keep its channels open.
  std::optional<Resource> reached_;
  bool stopping_ = false; ///< The command is stopped, and the next `SIGCONT` resumes it.
};

} // namespace ral
