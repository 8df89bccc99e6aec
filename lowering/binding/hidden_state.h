#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// Excludes `xdg-state ralc`, and `named` by `--state`, from a stack that confines and would
/// otherwise reach them.
void hideState(Projection& projection, const FileSystem& files, const std::optional<Path>& named);

/// The folders that `hideState` has excluded.
std::vector<Path> hiddenState(const Policy& policy);

} // namespace ral
