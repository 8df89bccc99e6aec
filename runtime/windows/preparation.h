#pragma once

#include "runtime/options/diagnosis.h"

namespace ral::windows {

// Windows closes to every AppContainer a few things that everyday programs cannot do without, and
// only an administrator may open them.

/// Says which of them are open. With `open`, it first opens all that it can.
std::vector<Checkup> checkPreparation(bool open);

} // namespace ral::windows
