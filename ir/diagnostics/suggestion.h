#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ral {

/// The entry of `known` that `word` most likely misspells; empty when none is near.
std::string nearest(std::string_view word, std::span<const std::string_view> known);

} // namespace ral
