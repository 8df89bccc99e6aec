#pragma once

#include "ir/policy/artifact/artifact.h"
#include "tools/ralc/console.h"

namespace ral {

Artifact readArtifact(const std::string& path, Console& console);

} // namespace ral
