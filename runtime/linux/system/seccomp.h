#pragma once

#include "runtime/posix/descriptor.h"

namespace ral {

void loadFilter(std::string_view program);

/// Loads a filter whose `notify` verdicts go to the returned listener.
Descriptor loadNotifyingFilter(std::string_view program);

} // namespace ral
