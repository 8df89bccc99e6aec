#pragma once

#include "ir/policy/artifact/artifact.h"

namespace ral {

/// The artifact that a body of format version 1 means. Throws an `Error` if it is malformed.
Artifact migrateVersion1(std::string_view body);

} // namespace ral
