#pragma once

#include "runtime/linux/system/channel.h"

namespace ral {

/// `--detach`. Only a new process, in a session of its own, returns from the constructor. The one
/// that the caller started waits for it to `announce` the command or to fail, and exits likewise.
class Detachment {
public:
  /// `passed` are the descriptors to keep for the command.
  explicit Detachment(std::span<const int> passed);

  /// Lets the caller go on. A process that is about to `exec` the command may leave this to `exec`.
  void announce();
  /// Hands a failure to the caller. False if the caller has gone on.
  bool fail(const Error& error) const;

private:
  Channel caller_;
};

} // namespace ral
