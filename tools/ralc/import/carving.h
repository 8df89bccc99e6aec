#pragma once

#include "tools/ralc/import/foreign_policy.h"
#include "tools/ralc/import/paths.h"

namespace ral {

/// The `fs` field that permits no more than `policy`'s allowances and exclusions do. Where an
/// exclusion is reopened, the allowances around it are carved into what lies beside it today. Adds
/// a remark for each difference.
FsField carve(ForeignPolicy& policy, const Surroundings& here);

} // namespace ral
