#pragma once

#include "runtime/linux/supervisor/caller.h"

namespace ral {

/// The path in the address of a `Bind` or `Connect`; nothing for any other kind of address.
std::optional<std::string> socketPathOf(const Caller& caller, const Call& call);

/// Binds `socket` to `path` from `directory`, and returns 0 or the error.
int bindSocket(int socket, int directory, const std::string& path);

} // namespace ral
