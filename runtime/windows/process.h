#pragma once

#include "runtime/windows/job.h"

namespace ral::windows {

struct ProcessRequest {
  Path image;
  std::string commandLine;
  Path directory;
  std::optional<std::vector<std::string>> environment; ///< Nothing passes the launcher's own.
  std::optional<Identity> container;
  std::optional<JobLimits> job;
};

/// The launcher's, each `NAME=VALUE`. One that is not Unicode is left out.
std::vector<std::string> ownEnvironment();

/// Throws an `Error` on a system that cannot start one. It changes nothing.
void requireAppContainers();

struct Ending {
  int status = 0;
  std::optional<Resource> reached; ///< The limit that ended the job, in place of a status.
};

/// Starts the process with only the standard streams. In a job, its descendants end with it.
Ending runProcess(const ProcessRequest& request);

} // namespace ral::windows
