#include "runtime/linux/supervisor/crew.h"

#include "runtime/linux/system/threads.h"

#include <sched.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <utility>

namespace ral {
namespace {

/// After this many calls without an overlap, the command counts as calling one at a time.
constexpr unsigned soloCalls = 16;
/// How long every thread may be held up before another joins.
constexpr itimerspec patience{.it_value = {.tv_nsec = 2'000'000}};

} // namespace

Crew::Crew(const Listener& listener, std::function<Serve()> enlist,
           std::function<void(const std::exception&)> fail)
    : listener_(listener), enlist_(std::move(enlist)), fail_(std::move(fail)) {
  sem_init(&recall_, 0, 0);
}

void Crew::start() {
  alarm_ = Descriptor(check(timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), "start the supervisor"));
  if (cpu_set_t allowed{}; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    processors_ = CPU_COUNT(&allowed);
  if (!reinforce())
    failSystem("start the supervisor");
}

void Crew::look() {
  const unsigned count = received_;
  const bool quiet = lastLook_.exchange(count) == count;
  const bool heldUp = quiet && waiting_ == 0;
  if (heldUp)
    reinforce();
  if (!quiet || heldUp) {
    setAlarm();
    return;
  }
  const itimerspec never{};
  check(timerfd_settime(alarm(), 0, &never, nullptr), "watch the supervisor");
  alarmIsSet_ = false;
  if (received_ != count && !alarmIsSet_.exchange(true))
    setAlarm();
}

/// Makes sure of another look, now that one thread fewer waits. Returns the new `received_`.
unsigned Crew::stir() {
  const unsigned count = ++received_;
  if (!alarmIsSet_ && !alarmIsSet_.exchange(true))
    setAlarm();
  return count;
}

void Crew::setAlarm() const {
  check(timerfd_settime(alarm(), 0, &patience, nullptr), "watch the supervisor");
}

/// A thread counts as waiting from here on, so that one that is slow to start is not doubled.
bool Crew::reinforce() {
  ++working_;
  ++waiting_;
  for (int resting = resting_; resting > 0;)
    if (resting_.compare_exchange_weak(resting, resting - 1))
      return sem_post(&recall_) == 0;
  const auto live = [this] {
    try {
      askForShortTurns();
      work(enlist_());
    } catch (const std::exception& error) {
      fail_(error);
    }
  };
  if (startThread(live))
    return true;
  --waiting_;
  --working_;
  stir(); // The last look may have counted on it.
  errno = EAGAIN;
  return false;
}

void Crew::work(const Serve& serve) {
  while (const std::optional<Notice> notice = listener_.receive()) {
    const int stillWaiting = --waiting_;
    const unsigned count = stir();
    if (overlaps(notice->thread, stillWaiting)) {
      lastOverlap_ = count;
      if (stillWaiting == 0 && working_ < processors_)
        reinforce();
    }

    serve(*notice);

    if (waiting_ >= (received_ - lastOverlap_ >= soloCalls ? 1 : 2))
      rest();
    else
      ++waiting_;
  }
  // To end the thread would hold up the command's last process, which has just woken it.
  for (;;)
    pause();
}

/// Another caller alone is no sign: a script's commands call one after another.
bool Crew::overlaps(pid_t caller, int stillWaiting) {
  return lastCaller_.exchange(caller) != caller &&
         (working_ > stillWaiting + 1 || listener_.hasCall());
}

void Crew::rest() {
  --working_;
  ++resting_;
  while (sem_wait(&recall_) != 0) {
  }
}

} // namespace ral
