#pragma once

#include "runtime/portable/artifact.h"
#include "tools/ralc/console.h"

namespace ral {

Artifact readArtifact(const std::string& path, Console& console);

} // namespace ral
