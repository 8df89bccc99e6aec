#pragma once

#include "runtime/linux/supervisor/request.h"

namespace ral {

/// Changes a file's length, mode, times or attributes for the command, unless it is excluded.
Answer answerChange(const Request& request);

} // namespace ral
