#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral {

/// A folder in which the confined command can both write a program and run it.
struct DeputyFinding {
  Path folder;
  bool privateScratch = false; ///< `folder` is the sandbox's own `/tmp`, not the host's.
  Origin writable;
  Origin runnable;
};

/// An entry of a profile that has no effect. Its texts are raw.
struct RuleFinding {
  Origin origin;
  std::string spelling;
  std::string reason;          ///< A clause, such as "an exclusion covers it".
  std::optional<Origin> cause; ///< The other rule or layer that `reason` speaks of.
};

struct Audit {
  std::vector<DeputyFinding> deputies; ///< Sorted by folder.
  /// Entries that permit or exclude nothing: a path of another platform, a name that is not found,
  /// an allowance that is wholly excluded or that another layer withholds, a dropped veto.
  std::vector<RuleFinding> dead;
  /// Entries that another entry of the same layer makes needless.
  std::vector<RuleFinding> shadowed;
  /// Allowed hosts at which anyone can receive what a command sends.
  std::vector<RuleFinding> uploads;
};

Audit audit(const BoundPolicy& bound);

} // namespace ral
