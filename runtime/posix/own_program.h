#pragma once

#include "ir/base/path.h"

namespace ral {

/// The real path of the running program. Throws an `Error` if the system does not tell.
Path ownProgram();

/// Executes the `ralrun-self-test` beside this launcher, to try it. `options` ends with a null.
[[noreturn]] void becomeSelfTest(char** options);

} // namespace ral
