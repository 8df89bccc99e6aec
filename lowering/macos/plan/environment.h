#pragma once

#include "lowering/binding/bound_policy.h"

#include <span>

namespace ral::macos {

/// The command's `NAME=VALUE` entries: what the policy leaves of the `callers`, the variables of
/// its `ownHome`, a temporary folder that it may write, and the gateway's URL if `proxy` is one.
std::vector<std::string> environmentOf(const BoundPolicy& bound,
                                       std::span<const std::string_view> callers,
                                       const std::vector<std::string>& ownHome,
                                       const std::string& proxy);

} // namespace ral::macos
