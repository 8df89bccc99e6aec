#pragma once

#include "runtime/linux/supervisor/crew.h"
#include "runtime/linux/supervisor/observer.h"
#include "runtime/linux/supervisor/request.h"

namespace ral {

/// Answers the calls that the command's seccomp filter traps, on threads of the sandbox's first
/// process that have the command's own credentials. It must last as long as that process.
class Supervisor {
public:
  Supervisor(const EarlySetup& early, const FinalSetup& setup, Descriptor listener,
             Descriptor hostProc, const Channel& launcher, int takenNames);

  /// What to poll for the first call, before which there need be no thread; -1 after `start`.
  int firstCall() const { return started_ ? -1 : station_.listener.fd(); }
  /// `called` is false if the command has ended without one.
  void start(bool called);
  /// Puts in place what the command wrote last. Call it once the command's processes have ended.
  void finish() { station_.git.files().settleDrafts(); }

private:
  Crew::Serve enlist();
  void serve(const Notice& notice, const Caller& caller);

  Station station_;
  std::optional<Observer> observer_;
  Crew crew_;
  bool warm_;
  bool started_ = false;
};

} // namespace ral
