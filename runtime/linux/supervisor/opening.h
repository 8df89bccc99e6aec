#pragma once

#include "runtime/linux/supervisor/request.h"

namespace ral {

/// Opens or makes a file for the command.
Answer answerOpen(const Request& request);

} // namespace ral
