#pragma once

#include "runtime/linux/supervisor/call.h"

namespace ral {

/// A thread that waits in a trapped call.
struct Notice {
  std::uint64_t id = 0;
  pid_t thread = 0;
  std::optional<Call> call;
};

/// The supervisor's end of the command's seccomp filter. Any number of threads may share it.
class Listener {
public:
  Listener() = default;
  explicit Listener(Descriptor listener);

  int fd() const { return listener_.get(); }
  /// Waits for a call. Nothing once no process is left to make one.
  std::optional<Notice> receive() const;
  /// Whether `receive` would return one at once.
  bool hasCall() const;
  /// False once the caller has gone, when its number may be another thread's.
  bool stillWaits(const Notice& notice) const;
  void reply(const Notice& notice, Answer answer) const;

private:
  short state() const;
  /// The caller's number for the file, or the negated error.
  int handOver(const Notice& notice, const Answer& answer) const;

  Descriptor listener_;
};

} // namespace ral
