#pragma once

#include "runtime/portable/options.h"

namespace ral {

/// Runs one command and returns its exit status, or dies by its signal.
int launch(const LaunchOptions& options);

} // namespace ral
