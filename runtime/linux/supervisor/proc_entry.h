#pragma once

#include "runtime/linux/supervisor/caller.h"

namespace ral {

/// Whose a path in a `proc` file system is. The kernel lets a process into all of its own entry, so
/// it cannot be left to decide about the supervisor's.
enum class ProcOwner : std::uint8_t {
  Nobody, ///< It describes the machine.
  Caller,
  Other,
  Barred ///< The supervisor's private files, or a `proc` that is not the sandbox's.
};

bool isInProc(const Descriptor& folder);
ProcOwner procOwnerOf(const Path& path, const Caller& caller);

} // namespace ral
