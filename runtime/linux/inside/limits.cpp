#include "runtime/linux/inside/limits.h"

#include "runtime/posix/descriptor.h"
#include "runtime/posix/live_file_system.h"

#include <climits>
#include <csignal>
#include <ctime>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

// In milliseconds.
constexpr std::uint64_t grace = 2000;
constexpr std::uint64_t countInterval = 200;

std::uint64_t now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
}

/// The kernel tells nobody when `RLIMIT_NPROC` refuses a fork, so this is all there is to go by.
std::uint64_t countTasks() {
  const Path proc = Path() / "proc";
  std::uint64_t count = 0;
  for (const FolderEntry& entry : LiveFileSystem().list(proc).value_or(std::vector<FolderEntry>{}))
    if (struct stat threads{};
        entry.kind == FileKind::Folder && stat((proc / entry.name / "task").c_str(), &threads) == 0)
      count += threads.st_nlink - 2;
  return count;
}

bool hasChild(idtype_t kind, pid_t pid, siginfo_t& ended) {
  return waitid(kind, pid, &ended, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

} // namespace

void submitToLimits(const LimitOrders& orders) {
  if (const Descriptor cgroup(orders.cgroup); cgroup && !writeAll(cgroup.get(), "0"))
    failSystem("join the sandbox's cgroup");
  if (orders.tasks == 0)
    return;
  rlimit tasks{};
  check(getrlimit(RLIMIT_NPROC, &tasks), "limit processes");
  tasks = {std::min<rlim_t>(tasks.rlim_cur, orders.tasks),
           std::min<rlim_t>(tasks.rlim_max, orders.tasks)};
  check(setrlimit(RLIMIT_NPROC, &tasks), "limit processes");
}

LimitWatch::LimitWatch(const LimitOrders& orders, pid_t command)
    : tasks_(orders.tasks), command_(command),
      deadline_(orders.milliseconds == 0 ? 0 : now() + orders.milliseconds) {}

int LimitWatch::patience() const {
  const bool counts = tasks_ != 0 && !crowded_;
  if (deadline_ == 0)
    return counts ? int{countInterval} : -1;
  const std::uint64_t left = deadline_ - std::min(deadline_, now());
  return static_cast<int>(std::min<std::uint64_t>(left, counts ? countInterval : INT_MAX));
}

void LimitWatch::look() {
  if (tasks_ != 0 && !crowded_) {
    siginfo_t ended{};
    if (now() >= nextCount_ || (hasChild(P_PID, command_, ended) && ended.si_pid != 0)) {
      crowded_ = countTasks() >= tasks_;
      nextCount_ = now() + countInterval;
    }
  }
  if (deadline_ == 0 || expired_ || now() < deadline_)
    return;
  expired_ = true;
  deadline_ = now() + grace;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // With no pid namespace, "everyone" would be the host's processes too.
  for (const int signal : {SIGTERM, SIGCONT})
    kill(getpid() == 1 ? -1 : -command_, signal);
}

bool LimitWatch::graceIsOver() const {
  siginfo_t ended{};
  return expired_ && (now() >= deadline_ || !hasChild(P_ALL, 0, ended));
}

std::optional<Resource> LimitWatch::reached(int status) const {
  if (expired_)
    return Resource::Time;
  return crowded_ && status != 0 ? std::optional(Resource::Processes) : std::nullopt;
}

} // namespace ral
