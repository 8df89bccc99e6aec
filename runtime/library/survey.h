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
  explicit Survey(const OpenedPolicy& policy);

  const BoundPolicy& bound() const { return binding_.bound; }
  bool stillHolds() const { return stillHold(binding_.observations); }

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

  Binding binding_;
  std::map<Path, Fact> facts_;
};

} // namespace ral
