#pragma once

#include <string>
#include <vector>

namespace ral::gateway {

/// The words of each line that has any, in a file such as `/etc/hosts`. None if it cannot be
/// opened.
std::vector<std::vector<std::string>> wordsOfSettings(const char* path);

} // namespace ral::gateway
