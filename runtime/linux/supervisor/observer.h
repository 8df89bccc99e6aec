#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/supervisor/call.h"
#include "runtime/linux/supervisor/caller.h"
#include "runtime/linux/system/channel.h"

namespace ral {

/// Tells the launcher of each call that the sandbox may refuse. It has no say in the outcome.
class Observer {
public:
  Observer(const EarlySetup& early, const ProcFiles& proc, const Channel& launcher)
      : early_(early), proc_(proc), launcher_(launcher) {}

  /// `refused` is whether the supervisor has already turned the call down.
  void observe(const Caller& caller, Call call, bool refused) const;
  /// The project guard has refused a change at `path`, whatever the rules say of that name.
  /// `caller` is null if it is no longer known.
  void observeGuarded(const Caller* caller, const Path& path) const;

private:
  void observeName(const Caller& caller, Attempt::Kind kind, NameArgument name, int needs,
                   bool refused) const;
  void observeConnection(const Caller& caller, const Call& call) const;
  void tell(const Caller* caller, Attempt attempt) const;

  const EarlySetup& early_;
  const ProcFiles& proc_;
  const Channel& launcher_;
};

} // namespace ral
