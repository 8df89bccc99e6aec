#pragma once

#include "runtime/linux/supervisor/deputy.h"
#include "runtime/linux/supervisor/observer.h"
#include "runtime/linux/supervisor/traps.h"

namespace ral {

/// Answers the calls that the command's seccomp filter traps.
class Supervisor {
public:
  Supervisor(const EarlySetup& early, const FinalSetup& setup, Descriptor listener,
             Descriptor hostProc, Keeper& keeper, RootBuilder* mounts, const Channel& launcher);

  int fd() const { return listener_.get(); }
  /// Serves one call, given what `poll` said of `fd`. False once no process is left to make one.
  bool serve(short events);

private:
  void reply(std::uint64_t id, Answer answer) const;

  Descriptor listener_;
  ProcFiles proc_;
  std::optional<Deputy> deputy_;
  std::optional<Observer> observer_;
};

} // namespace ral
