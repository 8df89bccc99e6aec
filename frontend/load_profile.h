#pragma once

#include "frontend/source_file.h"
#include "ir/profile.h"

namespace ral {

struct LoadOptions {
  bool strict = false; ///< Refuse what ral itself would not load.
};

/// Each of these returns nothing if it reported an error.
std::optional<Profile> parseProfile(const std::shared_ptr<const SourceFile>& file,
                                    LoadOptions options, Diagnostics& diagnostics);
std::optional<Profile> loadProfileFile(const std::string& path, LoadOptions options,
                                       Diagnostics& diagnostics,
                                       const SourceReference& reference = {});
/// A built-in base if `nameOrPath` names one, else a file.
std::optional<Profile> loadBaseOrFile(const std::string& nameOrPath, LoadOptions options,
                                      Diagnostics& diagnostics,
                                      const SourceReference& reference = {});

} // namespace ral
