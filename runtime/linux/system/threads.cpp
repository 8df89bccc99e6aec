#include "runtime/linux/system/threads.h"

#include "runtime/linux/system/signals.h"

#include <memory>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

using Work = std::function<void()>;

constexpr std::size_t stackSize = std::size_t{256} << 10U;

void* run(void* argument) {
  const std::unique_ptr<Work> work(static_cast<Work*>(argument));
  maskSignals(allSignals);
  (*work)();
  return nullptr;
}

} // namespace

bool startThread(Work work) {
  auto owned = std::make_unique<Work>(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackSize);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, run, owned.get()) == 0;
  pthread_attr_destroy(&attributes);
  if (started)
    (void)owned.release();
  maskSignals(allSignals); // The C library has unblocked two of its own.
  return started;
}

void askForShortTurns() {
  struct { // The kernel's `sched_attr`, which older C libraries lack.
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t runtime, deadline, period;
  } turns{};
  if (syscall(SYS_sched_getattr, 0, &turns, sizeof turns, 0) != 0 || turns.policy != SCHED_OTHER)
    return;
  turns.runtime = 100'000;
  syscall(SYS_sched_setattr, 0, &turns, 0);
}

} // namespace ral
