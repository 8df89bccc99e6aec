#include "runtime/linux/supervisor/supervisor.h"

#include <cerrno>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>

namespace ral {
namespace {

// Linux 6.6: switch between caller and supervisor on one processor, as a function call would.
constexpr unsigned long setFlags = SECCOMP_IOW(4, __u64);
constexpr unsigned long wakeSynchronously = 1;

} // namespace

Supervisor::Supervisor(const EarlySetup& early, const FinalSetup& setup, Descriptor listener,
                       Descriptor hostProc, Keeper& keeper, RootBuilder* mounts,
                       const Channel& launcher)
    : listener_(std::move(listener)), proc_(std::move(hostProc)) {
  ioctl(fd(), setFlags, wakeSynchronously);
  if (actsForCommand(setup.layout))
    deputy_.emplace(setup.layout, proc_, keeper, mounts);
  if (setup.reports)
    observer_.emplace(early, proc_, launcher);
}

bool Supervisor::serve(short events) {
  if ((events & POLLIN) == 0)
    return false;
  seccomp_notif notice{};
  if (ioctl(fd(), SECCOMP_IOCTL_NOTIF_RECV, &notice) != 0) {
    if (errno != ENOENT && errno != EINTR) // The caller may have been interrupted.
      failSystem("supervise the command");
    return true;
  }
  Answer answer;
  if (const std::optional<Call> call = decodeCall(notice.data.nr, notice.data.args)) {
    const Caller caller(static_cast<pid_t>(notice.pid), proc_);
    if (deputy_)
      answer = deputy_->answer(caller, *call);
    if (observer_ && (answer.proceeds || answer.error != 0))
      observer_->observe(caller, *call, answer.error == EACCES);
  }
  reply(notice.id, std::move(answer));
  return true;
}

void Supervisor::reply(std::uint64_t id, Answer answer) const {
  seccomp_notif_resp response{.id = id, .error = -answer.error};
  if (answer.proceeds)
    response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  if (answer.file) {
    // A file that is open for writing cannot be run, so this copy of a program must close first.
    seccomp_notif_addfd handover{
        .id = id,
        .flags = answer.isProgram ? 0 : static_cast<__u32>(SECCOMP_ADDFD_FLAG_SEND),
        .srcfd = static_cast<__u32>(answer.file.get()),
        .newfd_flags = answer.closesOnExec ? O_CLOEXEC : 0U};
    const int number = ioctl(fd(), SECCOMP_IOCTL_NOTIF_ADDFD, &handover);
    if (number >= 0 && !answer.isProgram)
      return;
    if (number < 0)
      response.error = -errno;
    else
      response.val = number;
    answer.file.close();
  }
  // This fails only if the caller has gone.
  ioctl(fd(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

} // namespace ral
