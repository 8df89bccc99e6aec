#pragma once

#include "runtime/library/change_watch.h"
#include "runtime/library/launcher_process.h"
#include "runtime/library/ralrun.h"
#include "runtime/library/survey.h"
#include "runtime/linux/messages/messages.h"

namespace ral {

/// Finds and judges a command as `ralrun` would. Throws an `Error` of the same status.
Command admit(const ralrun_command& request, const BoundPolicy& bound);

/// A warm sandbox no longer gives what a cold launch would.
class Outdated : public Error {
public:
  explicit Outdated(const std::string& cause)
      : Error(cause + " has changed since this sandbox was set up\n  close it and open another"),
        length_(cause.size()) {}
  std::string cause() const { return {what(), length_}; }

private:
  std::size_t length_;
};

/// A sandbox that is set up once, and spawns on request.
class WarmSandbox {
public:
  /// `only`, if given, is the one command that it is for, whose interpreters may then run.
  explicit WarmSandbox(std::shared_ptr<const OpenedPolicy> policy, const Command* only = nullptr);

  /// Returns the channel on which the command's end will be told.
  Channel spawn(const ralrun_command& request);

  /// Returns once the sandbox shows the host as it is, or throws `Outdated`. `reopened`, if given,
  /// is the same artifact in another environment, by which to judge from now on.
  std::shared_ptr<const Survey>
  bringUpToDate(const std::shared_ptr<const OpenedPolicy>& reopened = {});
  /// Whether the variables that the policy rests on have the same values in `files`.
  bool suits(const FileSystem& files);
  const Channel& spawns() const { return launcher_.spawns(); }
  /// For a sandbox that has ended: throws an `Error` that says why.
  [[noreturn]] void fail() { launcher_.fail(); }

private:
  std::mutex mutex_;
  std::shared_ptr<const Survey> survey_;
  ChangeWatch watch_;
  LauncherProcess launcher_;
};

} // namespace ral
