#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace ral {

enum class EnvGroup : std::uint8_t { Core, Toolchains, Ordinary };
inline constexpr std::array<std::string_view, 3> envGroupTags{"core", "toolchains", "ordinary"};

/// The wildcards of a group, in capitals: a group takes a name in any case.
std::span<const std::string_view> membersOf(EnvGroup group);
bool isMember(std::string_view name, EnvGroup group);

} // namespace ral
