#pragma once

#include <cerrno>

#include <cstdint>

namespace ral {

/// Leaves this process with no capability, and no way to gain one by `exec`.
void renouncePrivileges();

/// Keeps only the right to look into the command's processes, and that not in effect, so that what
/// the supervisor does for the command it does with the command's own authority.
void lowerCapabilities();

/// Puts that right in effect for this thread while it lives.
class Inspection {
public:
  Inspection();
  Inspection(const Inspection&) = delete;
  Inspection& operator=(const Inspection&) = delete;
  ~Inspection();
};

/// Runs `attempt`, and again under `Inspection` if it was refused: a process that has made itself
/// undumpable is closed to its own user.
template <class Attempt>
auto inspecting(Attempt attempt) {
  if (auto result = attempt(); result || (errno != EACCES && errno != EPERM))
    return result;
  const Inspection inspection;
  return attempt();
}

} // namespace ral
