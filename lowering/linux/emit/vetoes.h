#pragma once

#include "ir/host.h"
#include "lowering/linux/plan/plan.h"

namespace ral {

/// The kernel knows files, not names, so a veto is held by finding the files that bear its name
/// beneath the runnable folders. Where everything runs, only `cwd` is searched.
std::vector<VetoedFile> findVetoedFiles(const Projection& projection, const Host& host);

} // namespace ral
