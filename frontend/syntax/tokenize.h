#pragma once

#include "frontend/syntax/token.h"

namespace ral {

/// The tokens that the parser reads: within the limits, with brackets balanced and every statement
/// ended. A malformed entry or statement is reported and becomes one `Invalid` token, so that the
/// errors after it are found too.
std::vector<Token> tokenize(Reporter& reporter);

} // namespace ral
