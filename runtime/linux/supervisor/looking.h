#pragma once

#include "runtime/linux/supervisor/request.h"

namespace ral {

// Calls that use a file without opening or changing it.

/// Judges the file and its `#!` interpreters. The kernel must make the call itself.
Answer answerExecute(const Request& request);

/// `GetAttribute`, `Watch` and `Connect`, of which the kernel must make the last itself.
Answer answerLook(const Request& request);

} // namespace ral
