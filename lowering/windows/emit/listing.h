#pragma once

#include "lowering/windows/plan/container.h"

namespace ral::windows {

/// The `aces` format: one fact to a line, with its path last.
///
///     uncontained
///     container  SID NAME
///     job        LIMIT [AMOUNT]         `time` in ms, `memory` in bytes, `processes`, `no-desktop`
///     capability SID NAME
///     ambient    PATH                   Windows itself shows it to every container
///     allow      MASK FLAGS SID PATH    and `deny`, which is read but never written
///     seal       PATH                   it inherits no capability's ACE
///     pin        PATH                   it is held open, so that it keeps its name
///     absent     KIND PATH              stamped at the first launch that finds it
///     check      MASK PATH              the launch stops if any of these rights is granted there
std::string listingOf(const Plan& plan, const BoundPolicy& bound);

/// Reads the path that ends a line. Throws an `Error` if it is none.
Path listedPath(std::string_view text);

} // namespace ral::windows
