#pragma once

#include "runtime/library/launcher_process.h"
#include "runtime/library/ralrun.h"
#include "runtime/library/survey.h"
#include "runtime/linux/messages/messages.h"

namespace ral {

/// Finds and judges a command as `ralrun` would. Throws an `Error` of the same status.
Command admit(const ralrun_command& request, const BoundPolicy& bound);

/// A sandbox that is set up once, and spawns on request.
class WarmSandbox {
public:
  /// `only`, if given, is the one command that it is for, whose interpreters may then run.
  explicit WarmSandbox(std::shared_ptr<const OpenedPolicy> policy, const Command* only = nullptr);

  /// Returns the channel on which the command's end will be told.
  Channel spawn(const ralrun_command& request);

private:
  std::shared_ptr<const Survey> bringUpToDate();

  std::shared_ptr<const OpenedPolicy> policy_;
  std::mutex mutex_;
  std::shared_ptr<const Survey> survey_;
  LauncherProcess launcher_;
};

} // namespace ral
