#pragma once

#include "runtime/posix/descriptor.h"

#include <cstdint>
#include <optional>

namespace ral {

/// Bit `n - 1` stands for signal `n`, as in the kernel.
using SignalSet = std::uint64_t;
inline constexpr SignalSet allSignals = ~SignalSet{0};
constexpr SignalSet setOf(int signal) {
  return SignalSet{1} << static_cast<unsigned>(signal - 1);
}

/// Returns the mask that was in force.
SignalSet maskSignals(SignalSet blocked);

/// What the launcher had to change, and the command gets back.
struct SignalState {
  SignalSet blocked = 0;
  bool ignoresChildren = false;
  /// The command asks for the terminal by being stopped, so it must not inherit `SIGTTIN` and
  /// `SIGTTOU` ignored or blocked, as tmux and a shell's `$(...)` leave them.
  bool asksForTerminal = false;

  /// Blocks every signal, and makes children waitable.
  static SignalState takeOver();
  void restore() const;
};

struct Signal {
  int number;
  int sender;      ///< 0 for the kernel, or a process outside this pid namespace.
  bool fromKernel; ///< Such as a key pressed at the terminal.
};

/// The blocked signals of this process, as something to poll.
class SignalQueue {
public:
  SignalQueue();
  int fd() const { return queue_.get(); }
  std::optional<Signal> next() const; ///< Never waits.

private:
  Descriptor queue_;
};

/// Stops this process, or its whole group, as signal `number` has stopped the command, unless or
/// until there is news on `channel`. If it returns true, a `SIGCONT` is pending.
bool stopLike(int number, bool withGroup, int channel);

/// Ends this process the way that `waitStatus` says another ended. `withGroup` sends a fatal signal
/// to the whole process group.
[[noreturn]] void exitLike(int waitStatus, bool withGroup = false);

} // namespace ral
