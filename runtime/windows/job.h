#pragma once

#include "lowering/windows/plan/container.h"
#include "runtime/windows/win32.h"

namespace ral::windows {

/// Holds a tree of processes to its limits, and ends them all when it or the launcher ends.
class Job {
public:
  explicit Job(const JobLimits& limits);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Returns once they have all ended.
  ~Job();

  HANDLE get() const { return job_.get(); }
  /// Waits until `process` ends, or else the job reaches the limit that is returned.
  std::optional<Resource> watch(HANDLE process) const;

private:
  bool ranOutOfMemory() const;

  JobLimits limits_;
  Handle job_;
  Handle messages_; ///< Null without a limit of memory.
};

} // namespace ral::windows
