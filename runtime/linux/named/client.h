#pragma once

#include "ir/policy/policy.h"
#include "lowering/binding/launch_options.h"

namespace ral {

/// `--name`: has the keeper of that name admit the command, starting a keeper if there is none, and
/// hands the command to its sandbox. `bytes` are the artifact of `policy`. Exits as the command
/// does.
[[noreturn]] void launchNamed(const LaunchOptions& options, std::string bytes,
                              const Policy& policy);

/// Becomes `ralrun-keeper`, which also answers `--list` and `--stop`.
[[noreturn]] void becomeKeeper(std::vector<std::string> arguments);

} // namespace ral
