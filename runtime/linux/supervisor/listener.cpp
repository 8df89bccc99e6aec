#include "runtime/linux/supervisor/listener.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>

namespace ral {
namespace {

// Linux 6.6: switch between caller and supervisor on one processor, as a function call would.
constexpr unsigned long setFlags = SECCOMP_IOW(4, __u64);
constexpr unsigned long wakeSynchronously = 1;

/// Holds a waiting thread to this processor. Handing over a file wakes the thread and waits for it,
/// which takes twice as long as all the rest if it wakes on an idle processor.
class Nearby {
public:
  explicit Nearby(pid_t thread) : thread_(thread) {
    const int processor = sched_getcpu();
    if (processor < 0 || sched_getaffinity(thread, sizeof allowed_, &allowed_) != 0 ||
        !CPU_ISSET(processor, &allowed_) || CPU_COUNT(&allowed_) == 1)
      return;
    cpu_set_t here{};
    CPU_SET(processor, &here);
    moved_ = sched_setaffinity(thread, sizeof here, &here) == 0;
  }
  Nearby(const Nearby&) = delete;
  Nearby& operator=(const Nearby&) = delete;
  ~Nearby() {
    if (moved_)
      sched_setaffinity(thread_, sizeof allowed_, &allowed_);
  }

private:
  pid_t thread_;
  cpu_set_t allowed_{};
  bool moved_ = false;
};

} // namespace

Listener::Listener(Descriptor listener) : listener_(std::move(listener)) {
  ioctl(fd(), setFlags, wakeSynchronously);
}

std::optional<Notice> Listener::receive() const {
  for (;;) {
    seccomp_notif notice{};
    if (ioctl(fd(), SECCOMP_IOCTL_NOTIF_RECV, &notice) == 0)
      return Notice{notice.id, static_cast<pid_t>(notice.pid),
                    decodeCall(notice.data.nr, notice.data.args)};
    if (errno != ENOENT && errno != EINTR) // The caller may have been interrupted.
      failSystem("supervise the command");
    if ((state() & POLLHUP) != 0)
      return std::nullopt;
  }
}

bool Listener::hasCall() const {
  return (state() & POLLIN) != 0;
}

short Listener::state() const {
  pollfd polled{fd(), POLLIN, 0};
  poll(&polled, 1, 0);
  return polled.revents;
}

bool Listener::stillWaits(const Notice& notice) const {
  return ioctl(fd(), SECCOMP_IOCTL_NOTIF_ID_VALID, &notice.id) == 0;
}

int Listener::handOver(const Notice& notice, const Answer& answer) const {
  const seccomp_notif_addfd handover{.id = notice.id,
                                     .srcfd = static_cast<__u32>(answer.file.get()),
                                     .newfd_flags = answer.closesOnExec ? O_CLOEXEC : 0U};
  const Nearby nearby(notice.thread);
  const int number = ioctl(fd(), SECCOMP_IOCTL_NOTIF_ADDFD, &handover);
  return number < 0 ? -errno : number;
}

void Listener::reply(const Notice& notice, Answer answer) const {
  seccomp_notif_resp response{.id = notice.id, .val = answer.value, .error = -answer.error};
  if (answer.proceeds)
    response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  if (answer.file) {
    const int result = handOver(notice, answer);
    response.val = std::max(result, 0);
    response.error = std::min(result, 0);
    // Before the caller resumes: this copy would keep its lock held, or its program from running.
    answer.file.close();
  }
  // Unless it has gone, a caller that gets no answer waits for ever.
  while (ioctl(fd(), SECCOMP_IOCTL_NOTIF_SEND, &response) != 0 && errno != ENOENT)
    if (errno != EINTR)
      failSystem("supervise the command");
}

} // namespace ral
