#pragma once

#include "runtime/library/warm_sandbox.h"
#include "runtime/linux/named/keeper_messages.h"

namespace ral {

/// The library's warm sandbox, for callers that each have an environment of their own.
class NamedSandbox {
public:
  /// Throws an `Error` where a cold launch would. `terms` is as the caller sent it.
  NamedSandbox(std::string terms, const GivenCommand& first);

  const Terms& terms() const { return terms_; }
  const Path& startedIn() const { return startedIn_; }
  const Channel& spawns() const { return warm_->spawns(); }

  /// Throws an `Outdated` unless this sandbox gives what a cold launch of `request` would, and an
  /// `Error` if the command is refused.
  Command admit(const KeeperRequest& request);
  /// Whether any process is left in it. True if that cannot be told.
  bool holdsProcesses();
  /// Call it once `spawns` has hung up.
  std::string causeOfEnd();

private:
  std::shared_ptr<const OpenedPolicy> openPolicy(const GivenCommand& caller) const;

  std::string sentTerms_;
  Terms terms_;
  Path launcher_;
  Path startedIn_;
  std::optional<WarmSandbox> warm_;
  Channel census_; ///< One that has not been answered.
};

} // namespace ral
