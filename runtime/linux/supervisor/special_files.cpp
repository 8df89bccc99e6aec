#include "runtime/linux/supervisor/special_files.h"

#include "ir/base/text.h"
#include "runtime/linux/system/numbers.h"
#include "runtime/linux/system/signals.h"
#include "runtime/linux/system/threads.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace ral {
namespace {

constexpr int wakingSignal = 64;
constexpr int glanceMilliseconds = 10;
constexpr long pseudoTerminals = 136;

/// The device of a process's controlling terminal, from its `stat`; 0 for none.
long terminalIn(const std::string& stat) {
  const std::vector<std::string_view> fields =
      split(std::string_view(stat).substr(stat.rfind(')') + 1), ' ');
  return fields.size() > 4 ? leadingNumber(fields[4]) : 0;
}

} // namespace

Descriptor openPatiently(const Request& request, const Open& open) {
  // Once a call is received only a fatal signal ends the caller's wait, so this thread looks for
  // the others while a second one opens.
  struct sigaction interrupt{};
  interrupt.sa_handler = [](int) {};
  const Descriptor done(eventfd(0, EFD_CLOEXEC));
  std::atomic<pid_t> opener = 0;
  std::atomic<int> stop = 0;
  Descriptor file;
  int error = 0;
  const auto work = [&] {
    opener = gettid();
    maskSignals(~setOf(wakingSignal));
    while (!(file = open()) && (error = errno) == EINTR && stop == 0) {
    }
    eventfd_write(done.get(), 1);
  };
  if (!done || sigaction(wakingSignal, &interrupt, nullptr) != 0 || !startThread(work)) {
    errno = ENOMEM;
    return {};
  }
  int seen = 0;
  for (pollfd ended{done.get(), POLLIN, 0}; poll(&ended, 1, glanceMilliseconds) <= 0;) {
    if (!request.stillWaits())
      stop = EINTR;
    // A signal that has gone by the next glance was another thread's.
    else if (const int now = request.caller.interruption();
             std::exchange(seen, now) == now && now != 0)
      stop = now;
    if (stop != 0)
      syscall(SYS_tgkill, getpid(), opener.load(), wakingSignal);
  }
  errno = error == EINTR ? stop.load() : error;
  return file;
}

bool isOwnTerminal(const struct statx& status) {
  return S_ISCHR(status.stx_mode) && status.stx_rdev_major == 5 && status.stx_rdev_minor == 0;
}

Descriptor openTerminalOf(const Caller& caller, std::uint64_t flags, const Open& open) {
  const long device = terminalIn(caller.procFile("stat"));
  if (device != 0 && getsid(caller.thread()) == getsid(0))
    return open();
  if (((device >> 8) & 0xFFF) != pseudoTerminals) {
    errno = ENXIO;
    return {};
  }
  const long number = (device & 0xFF) | ((device >> 12) & 0xFFF00);
  return openAt(AT_FDCWD, ("/dev/pts/" + std::to_string(number)).c_str(),
                (flags & ~O_CREAT) | O_NOCTTY);
}

} // namespace ral
