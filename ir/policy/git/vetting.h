#pragma once

#include "ir/policy/git/places.h"
#include "ir/policy/git/settings.h"

namespace ral {

/// Ends the folder name of every own home. Hooks can be written there, and no path reaches them
/// on the host without spelling it.
inline constexpr std::string_view ownHomeSuffix = ".own-home";

/// Whether Git runs nothing for `setting`, in the settings file `file`.
bool runsNothing(const GitSetting& setting, std::span<const GitRoot> roots, const Path& file);

/// Whether `contents` may take the place of `earlier` at `file`, which has the vetted `role`.
bool passesVetting(GitRole role, std::string_view contents, std::string_view earlier,
                   std::span<const GitRoot> roots, const Path& file);

} // namespace ral
