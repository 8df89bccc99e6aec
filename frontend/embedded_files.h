#pragma once

#include <string_view>

namespace ral {

/// The text of a file under frontend/bases or frontend/hosts, as it was when ralc was built.
/// `name` is relative to frontend/. Empty if there is no such file.
std::string_view embeddedFile(std::string_view name);

} // namespace ral
