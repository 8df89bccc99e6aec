#pragma once

#include "lowering/linux/plan/site_tree.h"
#include "runtime/library/opened_policy.h"

#include <set>

namespace ral {

/// What a sandbox set up at this moment would be made from, so that a later survey can tell whether
/// a warm one still gives what a cold launch would.
class Survey {
public:
  /// Throws an `Error` where a cold launch would, as for a redirected allowance.
  explicit Survey(std::shared_ptr<const OpenedPolicy> policy);

  const std::shared_ptr<const OpenedPolicy>& policy() const { return policy_; }
  const BoundPolicy& bound() const { return binding_.bound; }
  const Observations& observations() const { return binding_.observations; }
  const Variables& variables() const { return binding_.files.variables(); }

  /// The first path that has changed since `earlier` in a way that a running sandbox cannot follow.
  /// `mountsLate` is whether it can show a write allowance that has come into being, and
  /// `followed` are the names at which it shows the host's present file.
  std::optional<Path> outdates(const Survey& earlier, bool mountsLate,
                               const std::set<Path>& followed) const;

private:
  struct Fact {
    unsigned marks = 0;
    std::string link;
    unsigned gained = 0; ///< The rights that it has and the folder above lacks.
    FileIdentity file;   ///< The sandbox holds the file itself only where it gains some.
    bool operator==(const Fact&) const = default;
  };

  void note(const Site& site, const Path& path, unsigned inherited);

  std::shared_ptr<const OpenedPolicy> policy_;
  Binding binding_;
  std::map<Path, Fact> facts_;
};

} // namespace ral
