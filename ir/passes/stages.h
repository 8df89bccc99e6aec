#pragma once

#include "ir/completion/stages.h"
#include "ir/freezing/entry_freezer.h"

namespace ral {

// A stack between two passes. Each pass takes one of these and returns the next, so they compile
// in one order only.

/// Each profile frozen in its role.
struct FrozenStack {
  Policy policy;
  std::vector<LinkedAllowance> linked; ///< Not in `policy` until their links are vetted.
  bool hasFloor = false;               ///< Its parent's.
};

/// With every allowance that stands.
struct VettedStack : FlooredStack {};
/// It knows which of its axes restrict.
struct ActivatedStack : FlooredStack {};
/// With the layers that `ralc` adds by itself: no rule is still to come.
struct ProtectedStack : FlooredStack {};

} // namespace ral
