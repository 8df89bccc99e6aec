#pragma once

#include <string_view>

namespace ral {

/// Whether the next run will likely use another name: it has a random word or a process number.
bool isOneOffName(std::string_view name);

/// Whether an upgrade will change it: `1.2.3`, or for a folder also `tool-1.2`.
bool isVersionName(std::string_view name, bool folder);

} // namespace ral
