#pragma once

#include "runtime/linux/supervisor/listener.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace ral {

/// The threads that take the trapped calls. The kernel wakes every thread that waits for a call, so
/// one alone serves a command that makes one call at a time. More join while several threads call,
/// up to one for each processor, and whenever all of them are held up.
class Crew {
public:
  using Serve = std::function<void(const Notice&)>;

  /// `enlist` runs on each new thread, and returns what serves a call there. `fail` gets whatever
  /// stops one, and must not return.
  Crew(const Listener& listener, std::function<Serve()> enlist,
       std::function<void(const std::exception&)> fail);

  /// The threads never end, so the crew must last as long as the process.
  void start();

private:
  bool recruit(bool standsBy);
  void work(const Serve& serve);
  void standBy();
  void rouse() const;

  const Listener& listener_;
  std::function<Serve()> enlist_;
  std::function<void(const std::exception&)> fail_;
  int processors_ = 1;
  Descriptor bell_;  ///< Wakes the thread that stands by.
  std::mutex watch_; ///< Held by that thread; the other spare ones queue here.
  std::atomic<int> spare_ = 0, working_ = 0, waiting_ = 0;
  std::atomic<bool> dozing_ = true, wanted_ = false;
  std::atomic<unsigned> received_ = 0;
  std::atomic<pid_t> lastCaller_ = 0;
  std::atomic<unsigned> lastChange_ = 0; ///< `received_` when `lastCaller_` changed.
};

} // namespace ral
