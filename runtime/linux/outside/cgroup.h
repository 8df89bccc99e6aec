#pragma once

#include "ir/policy/fields/limits.h"
#include "runtime/posix/descriptor.h"

#include "ir/base/path.h"

namespace ral {

/// A cgroup of version 2 that holds one sandbox's limits of memory and processes. One that has
/// processes can give no controller to its children, so this is made beside the launcher's own.
class Cgroup {
public:
  Cgroup() = default;
  Cgroup(const Cgroup&) = delete;
  Cgroup& operator=(const Cgroup&) = delete;
  ~Cgroup() { remove(); }

  /// False if this user may write no cgroup that has the controllers for `limits`.
  bool make(const LimitsField& limits);
  void remove();

  const std::optional<Path>& folder() const { return folder_; }
  /// Its `cgroup.procs`, or -1.
  int entrance() const { return entrance_.get(); }
  bool reached(Resource resource) const;

private:
  /// The limits of the cgroups that the command leaves behind, which go with it.
  struct Inherited {
    std::uint64_t memory = UINT64_MAX;
    std::uint64_t processes = UINT64_MAX;
  };

  void hold(LimitsField limits, Inherited inherited);
  void set(const char* file, std::uint64_t value) const;

  std::optional<Path> folder_;
  Descriptor entrance_;
  LimitsField held_; ///< Those that no inherited limit undercuts.
};

} // namespace ral
