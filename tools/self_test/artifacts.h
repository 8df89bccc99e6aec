#pragma once

#include <string_view>

namespace ral::self_test {

/// The relocatable artifact that `regenerate` made of a policy. Empty if this system cannot hold
/// it.
std::string_view artifactOf(std::string_view policy);

} // namespace ral::self_test
