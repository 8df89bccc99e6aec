#pragma once

#include "tools/ralc/console.h"

namespace ral {

/// Replaces the file in one step, making its folder if need be. `-` is standard output.
void writeFile(const std::string& path, std::string_view bytes, Console& console);

/// One rule in the syntax that Make and Ninja share.
std::string formatDepfile(const std::vector<std::string>& outputs,
                          const std::vector<std::string>& inputs, Console& console);

} // namespace ral
