#include "runtime/linux/supervisor/crew.h"

#include "runtime/linux/system/threads.h"

#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <utility>

namespace ral {
namespace {

/// After this many calls in a row from one thread, the command counts as calling one at a time.
constexpr unsigned soloCalls = 16;
/// How long every thread may be held up before another joins.
constexpr int patienceMilliseconds = 2;

} // namespace

Crew::Crew(const Listener& listener, std::function<Serve()> enlist,
           std::function<void(const std::exception&)> fail)
    : listener_(listener), enlist_(std::move(enlist)), fail_(std::move(fail)) {}

void Crew::start() {
  bell_ = Descriptor(check(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "start the supervisor"));
  if (cpu_set_t allowed{}; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    processors_ = CPU_COUNT(&allowed);
  if (!recruit(false) || !recruit(true))
    failSystem("start the supervisor");
}

bool Crew::recruit(bool standsBy) {
  spare_ += standsBy ? 1 : 0;
  const bool started = startThread([this, standsBy] {
    try {
      if (standsBy)
        standBy();
      work(enlist_());
    } catch (const std::exception& error) {
      fail_(error);
    }
  });
  spare_ -= standsBy && !started ? 1 : 0;
  errno = EAGAIN;
  return started;
}

void Crew::work(const Serve& serve) {
  for (++working_;;) {
    ++waiting_;
    const std::optional<Notice> notice = listener_.receive();
    if (!notice)
      return;
    const bool last = --waiting_ == 0;
    const unsigned count = ++received_;
    const pid_t previous = lastCaller_.exchange(notice->thread);
    const bool changed = previous != notice->thread && previous != 0;
    if (changed)
      lastChange_ = count;
    const bool needsHelp = last && changed && working_ < processors_;
    if (needsHelp)
      wanted_ = true;
    if (needsHelp || (dozing_ && dozing_.exchange(false)))
      rouse();

    serve(*notice);

    if (waiting_ >= (received_ - lastChange_ >= soloCalls ? 1 : 2)) {
      --working_;
      ++spare_;
      standBy();
      ++working_;
    }
  }
}

void Crew::standBy() {
  const std::scoped_lock onWatch(watch_);
  for (unsigned seen = received_ - 1; !wanted_.exchange(false);) {
    const unsigned count = received_;
    const bool quiet = std::exchange(seen, count) == count;
    if (quiet && waiting_ == 0)
      break;
    // While nothing happens it sleeps until the next call.
    dozing_ = quiet;
    pollfd rung{bell_.get(), POLLIN, 0};
    eventfd_t rings = 0;
    if (poll(&rung, 1, quiet && received_ == count ? -1 : patienceMilliseconds) > 0) {
      eventfd_read(bell_.get(), &rings);
      seen = received_ - 1;
    }
  }
  dozing_ = false;
  if (--spare_ == 0)
    recruit(true);
}

void Crew::rouse() const {
  eventfd_write(bell_.get(), 1);
}

} // namespace ral
