#pragma once

#include "ir/policy/policy.h"
#include "runtime/macos/proxy_process.h"

#include <functional>

namespace ral::macos {

/// Lists the processes that are in the sandbox now.
using Census = std::function<std::vector<pid_t>()>;

/// Whether `policy` needs a launcher that stays behind: for its gateway or its time limit.
bool needsAttendant(const Policy& policy);

/// Returns only in a child, which is to become the command. The caller's process stands in for it:
/// it passes signals on, and ends as the child does, once the sandbox is empty and `gateway` is
/// done.
void attend(const Policy& policy, const Census& census, std::optional<ProxyProcess>& gateway);

} // namespace ral::macos
