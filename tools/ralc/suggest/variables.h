#pragma once

#include "ir/base/file_system.h"
#include "tools/ralc/suggest/suggestion.h"

namespace ral {

/// After a failed run, adds to `fragment` the withheld variables that the command is seen to use,
/// and returns the others. A report has no values, so those of `here` are judged.
std::vector<Unmended> allowVariables(const RunReport& report, const FileSystem& here,
                                     EnvField& fragment);

} // namespace ral
