#pragma once

#include "runtime/linux/supervisor/crew.h"
#include "runtime/linux/supervisor/observer.h"
#include "runtime/linux/supervisor/request.h"

namespace ral {

/// Answers the calls that the command's seccomp filter traps, on threads of the sandbox's first
/// process that have the command's own credentials. It must last as long as that process.
class Supervisor {
public:
  Supervisor(const EarlySetup& early, const FinalSetup& setup, Descriptor hostProc,
             const Channel& launcher, int takenNames);

  /// Comes before all that follows.
  void listenOn(Descriptor listener) { station_.listener = Listener(std::move(listener)); }
  /// There need be no thread before the first call, which `attend` notices.
  void start();
  /// What the first process polls for the supervisor, and what it does with the events.
  int watched() const { return started_ ? crew_.alarm() : station_.listener.fd(); }
  void attend(int events);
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
