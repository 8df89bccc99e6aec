#pragma once

#include "runtime/linux/supervisor/request.h"

namespace ral {

/// Changes a file's length, mode, times or attributes for the command, unless it is excluded.
Answer answerChange(const Request& request);

/// Refuses to run an excluded file. The kernel has to run any other itself.
Answer answerExecute(const Request& request);

} // namespace ral
