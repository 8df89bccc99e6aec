#pragma once

#include "ir/passes/pipeline.h"
#include "tools/ralc/input/machine.h"

namespace ral {

/// Loads every profile of the recipe, so that the errors of all are reported together.
StackSources loadStack(const Recipe& recipe, const Machine& machine, Console& console);

/// The files that compiling the recipe reads, as paths from the working folder.
std::vector<std::string> inputsOf(const Recipe& recipe);

} // namespace ral
