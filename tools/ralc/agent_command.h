#pragma once

#include "ir/policy/policy.h"
#include "tools/ralc/console.h"

namespace ral {

/// What `ralc run` starts under the preset of `agent`, given the `words` after `--`. With none, or
/// with options alone, that is the agent. Stops if the policy keeps the agent from its model.
std::vector<std::string> commandUnderPreset(const std::string& agent,
                                            std::vector<std::string> words, const Policy& policy,
                                            Console& console);

} // namespace ral
