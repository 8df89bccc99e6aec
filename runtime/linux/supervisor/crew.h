#pragma once

#include "runtime/linux/supervisor/listener.h"

#include <atomic>
#include <functional>
#include <semaphore.h>

namespace ral {

/// The threads that take the trapped calls. The kernel wakes every thread that waits for a call, so
/// one alone serves a command that makes one call at a time. More join while calls overlap, up to
/// one for each processor, and whenever all of them are held up.
class Crew {
public:
  using Serve = std::function<void(const Notice&)>;

  /// `enlist` runs on each new thread, and returns what serves a call there. `fail` gets whatever
  /// stops one, and must not return.
  Crew(const Listener& listener, std::function<Serve()> enlist,
       std::function<void(const std::exception&)> fail);

  /// The threads never end, so the crew must last as long as the process.
  void start();
  /// Readable when it is time for `look`; -1 before `start`.
  int alarm() const { return alarm_.get(); }
  /// Adds a thread if all have been held up since the last look.
  void look();

private:
  bool reinforce();
  void work(const Serve& serve);
  bool overlaps(pid_t caller, int stillWaiting);
  void rest();
  unsigned stir();
  void setAlarm() const;

  const Listener& listener_;
  std::function<Serve()> enlist_;
  std::function<void(const std::exception&)> fail_;
  int processors_ = 1;
  Descriptor alarm_;
  std::atomic<bool> alarmIsSet_ = false; ///< It is not while no calls come.
  sem_t recall_{};                       ///< What the resting threads wait for.
  std::atomic<int> resting_ = 0, working_ = 0, waiting_ = 0;
  std::atomic<pid_t> lastCaller_ = 0;
  std::atomic<unsigned> received_ = 0;
  std::atomic<unsigned> lastOverlap_ = 0, lastLook_ = 0; ///< What `received_` was then.
};

} // namespace ral
