#pragma once

#include <string_view>

namespace ral {

/// Whether a variable may hold a secret, by its name or by its value. A guess, which errs towards
/// withholding: an allowance by name overrides it.
bool looksLikeCredential(std::string_view name, std::string_view value);

} // namespace ral
