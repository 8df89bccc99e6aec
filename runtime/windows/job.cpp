#include "runtime/windows/job.h"

#include <algorithm>

namespace ral::windows {
namespace {

/// No call waits for both a process and a job's messages, so those are looked at this often.
constexpr DWORD glanceMilliseconds = 50;

template <class Information>
bool inform(HANDLE job, JOBOBJECTINFOCLASS kind, Information information) {
  return SetInformationJobObject(job, kind, &information, sizeof information);
}

/// A Windows refuses the bits that are newer than it: 0x100 closes input methods from build 22621
/// on, and 0x200 the injection of input from 26100 on.
bool closeDesktop(HANDLE job) {
  return std::ranges::any_of(std::array<DWORD, 3>{0x3FF, 0x1FF, 0xFF}, [&](DWORD closed) {
    return inform(job, JobObjectBasicUIRestrictions, JOBOBJECT_BASIC_UI_RESTRICTIONS{closed});
  });
}

} // namespace

Job::Job(const JobLimits& limits) : limits_(limits), job_(CreateJobObjectW(nullptr, nullptr)) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION extended{.JobMemoryLimit = limits.bytes};
  extended.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | (limits.bytes > 0 ? JOB_OBJECT_LIMIT_JOB_MEMORY : 0) |
      (limits.processes > 0 ? JOB_OBJECT_LIMIT_ACTIVE_PROCESS : 0);
  extended.BasicLimitInformation.ActiveProcessLimit =
      static_cast<DWORD>(std::min<std::uint64_t>(limits.processes, MAXDWORD));
  require(job_ && inform(get(), JobObjectExtendedLimitInformation, extended), "set up a job");
  require(!limits.closesDesktop || closeDesktop(get()), "close the desktop to a job");
  if (limits.bytes == 0)
    return;
  messages_.reset(CreateIoCompletionPort(INVALID_HANDLE_VALUE, nullptr, 0, 1));
  require(messages_ &&
              inform(get(), JobObjectAssociateCompletionPortInformation,
                     JOBOBJECT_ASSOCIATE_COMPLETION_PORT{.CompletionPort = messages_.get()}),
          "watch the memory of a job");
}

Job::~Job() {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count{};
  while (TerminateJobObject(get(), 1) &&
         QueryInformationJobObject(get(), JobObjectBasicAccountingInformation, &count, sizeof count,
                                   nullptr) &&
         count.ActiveProcesses > 0)
    Sleep(1);
}

bool Job::ranOutOfMemory() const {
  DWORD message = 0;
  ULONG_PTR key = 0;
  OVERLAPPED* process = nullptr;
  while (messages_ && GetQueuedCompletionStatus(messages_.get(), &message, &key, &process, 0))
    if (message == JOB_OBJECT_MSG_JOB_MEMORY_LIMIT)
      return true;
  return false;
}

std::optional<Resource> Job::watch(HANDLE process) const {
  const std::uint64_t start = GetTickCount64();
  for (;;) {
    std::uint64_t patience = messages_ ? glanceMilliseconds : INFINITE - 1;
    if (limits_.milliseconds > 0) {
      const std::uint64_t spent = GetTickCount64() - start;
      if (spent >= limits_.milliseconds)
        return Resource::Time;
      patience = std::min(patience, limits_.milliseconds - spent);
    }
    const DWORD outcome = WaitForSingleObject(process, static_cast<DWORD>(patience));
    require(outcome != WAIT_FAILED, "wait for the command");
    if (ranOutOfMemory())
      return Resource::Memory;
    if (outcome == WAIT_OBJECT_0)
      return std::nullopt;
  }
}

} // namespace ral::windows
