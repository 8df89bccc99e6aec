#pragma once

#include "lowering/windows/plan/container.h"

namespace ral::windows {

struct ProcessRequest {
  Path image;
  std::string commandLine;
  Path directory;
  std::optional<std::vector<std::string>> environment; ///< Nothing passes the launcher's own.
  std::optional<Identity> container;
  /// In a job, the whole tree of processes ends with the launcher.
  bool inJob = false;
  std::uint32_t processLimit = 0; ///< Of the job; 0 sets none.
};

/// The launcher's, each `NAME=VALUE`. One that is not Unicode is left out.
std::vector<std::string> ownEnvironment();

/// Throws an `Error` on a system that cannot start one. It changes nothing.
void requireAppContainers();

/// Starts the process with only the standard streams, and returns its exit code.
int runProcess(const ProcessRequest& request);

} // namespace ral::windows
