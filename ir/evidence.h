#pragma once

namespace ral {

/// What a policy says of one request. Both bits set is ordinary: the inside of an excluded subtree
/// of an allowed folder.
struct Evidence {
  bool supported = false;
  bool excluded = false;

  constexpr bool permitted() const { return supported && !excluded; }
  bool operator==(const Evidence&) const = default;
};

/// Collects rules, and extends a base.
constexpr Evidence join(Evidence a, Evidence b) {
  return {a.supported || b.supported, a.excluded || b.excluded};
}

/// Stacks layers.
constexpr Evidence meet(Evidence a, Evidence b) {
  return {a.supported && b.supported, a.excluded || b.excluded};
}

} // namespace ral
