#pragma once

#include "frontend/source_file.h"
#include "ir/host/described_host.h"

namespace ral {

/// Nothing if it reported an error.
std::optional<HostDescription> parseHostDescription(const std::shared_ptr<const SourceFile>& file,
                                                    Diagnostics& diagnostics);

/// TOML that `parseHostDescription` reads back as the same host.
std::string formatHostDescription(const HostDescription& host);

/// A freshly installed machine of the target's kind.
HostDescription stockHostDescription(Target target);

} // namespace ral
