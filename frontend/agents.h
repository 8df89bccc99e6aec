#pragma once

#include "ir/profile.h"

#include <array>

namespace ral {

/// Each is also the name of the agent's program.
inline constexpr std::array<std::string_view, 4> agentNames{"claude", "codex", "gemini",
                                                            "opencode"};

/// The built-in fragment for one of `agentNames`, cited by that name.
std::optional<Profile> loadAgentPreset(const std::string& name, Diagnostics& diagnostics);

} // namespace ral
