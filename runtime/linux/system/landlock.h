#pragma once

#include "ir/base/error.h"
#include "lowering/linux/plan/layout.h"
#include "runtime/posix/descriptor.h"

namespace ral {

/// 0 where the kernel has no Landlock, or has it switched off.
int landlockAbi();

/// The kernel's Landlock cannot hold the policy, so it is no use trying another engine.
class LandlockTooOld : public Error {
public:
  using Error::Error;
};

/// The kernel's form of a layout's Landlock rules.
class Ruleset {
public:
  /// Whether signals and abstract sockets stop at the edge of the domain.
  enum class Scope : std::uint8_t { Own, Shared };

  Ruleset() = default;
  /// Leaves out the hardening that this kernel lacks; throws if it lacks what the policy needs.
  explicit Ruleset(const Layout& layout, Scope scope = Scope::Own);

  /// Empty where there is nothing to enforce.
  const Descriptor& descriptor() const { return ruleset_; }
  /// Opens each rule's path as this process sees it. A path that is not there gets no rule.
  void addRules(const Layout& layout) const;
  /// False on failure, and `errno` says why.
  bool allow(int file, std::uint64_t rights) const;
  Descriptor take() { return std::move(ruleset_); }

private:
  Descriptor ruleset_;
  std::uint64_t handled_ = 0;
};

/// Safe after `vfork`. An empty `ruleset` changes nothing.
bool tryToEnforce(const Descriptor& ruleset);
void enforceRuleset(const Descriptor& ruleset);

} // namespace ral
