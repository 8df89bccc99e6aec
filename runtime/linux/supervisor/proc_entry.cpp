#include "runtime/linux/supervisor/proc_entry.h"

#include "runtime/linux/system/numbers.h"

#include <algorithm>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

/// What `ps` and its like read of every process.
constexpr std::string_view publicEntries[] = {
    "cgroup",    "cmdline",       "comm", "limits", "loginuid", "mountinfo", "mounts",    "sched",
    "oom_score", "oom_score_adj", "stat", "statm",  "status",   "task",      "schedstat", "wchan"};

bool isNumber(std::string_view name) {
  return name.find_first_not_of("0123456789") == std::string_view::npos;
}

bool isPublic(std::span<const std::string_view> names) {
  return (!names.empty() && names.front() == "net") ||
         std::ranges::all_of(names, [](std::string_view name) {
           return isNumber(name) || std::ranges::count(publicEntries, name) > 0;
         });
}

} // namespace

bool isInProc(const Descriptor& folder) {
  // Asking a volume for its type can be a trip to a server, so the last answer is kept.
  thread_local std::uint32_t plainDevice = 0;
  struct statx status{};
  if (statx(folder.get(), "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, 0, &status) != 0)
    return true;
  if (status.stx_dev_major != 0 || status.stx_dev_minor == plainDevice)
    return false;
  struct statfs volume{};
  if (fstatfs(folder.get(), &volume) != 0 || volume.f_type == PROC_SUPER_MAGIC)
    return true;
  plainDevice = status.stx_dev_minor;
  return false;
}

ProcOwner procOwnerOf(const Path& path, const Caller& caller) {
  const std::vector<std::string_view> names = path.components();
  if (names.empty())
    return ProcOwner::Nobody;
  if (names.front() != "proc")
    return ProcOwner::Barred;
  if (names.size() < 2 || !isNumber(names[1]))
    return ProcOwner::Nobody;
  const pid_t thread = leadingNumber(names[1]);
  const auto belongsTo = [&](pid_t process) {
    return syscall(SYS_tgkill, process, thread, 0) == 0;
  };
  if (belongsTo(getpid()))
    return isPublic(std::span(names).subspan(2)) ? ProcOwner::Other : ProcOwner::Barred;
  return belongsTo(caller.process()) ? ProcOwner::Caller : ProcOwner::Other;
}

} // namespace ral
