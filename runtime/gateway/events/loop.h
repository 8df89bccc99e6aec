#pragma once

#include "runtime/gateway/events/poller.h"
#include "runtime/posix/descriptor.h"

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>

namespace ral::gateway {

using Clock = std::chrono::steady_clock;

/// Never reused, so it is safe to wake a task that may have ended.
enum class TaskId : std::uint64_t {};

class Loop;

/// Work that goes on in steps, none of which blocks.
class Task {
public:
  enum class Progress : std::uint8_t { Waiting, Ended };

  explicit Task(Loop& loop);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task();

  /// Does all that can be done now. It may be called when there is nothing to do.
  virtual Progress step() = 0;

  TaskId id() const { return id_; }
  Loop& loop() const { return loop_; }
  /// Asks for another step once the others have had theirs.
  void yield() const;
  /// Asks for a step at `time`, in place of any earlier such request.
  void setAlarm(Clock::time_point time);

private:
  Loop& loop_;
  TaskId id_;
  Clock::time_point alarm_;
};

/// A descriptor that does not block, and that wakes its task when it becomes ready.
class Socket {
public:
  Socket() = default;
  /// Empty if `descriptor` is, or if it cannot be watched.
  Socket(const Task& owner, Descriptor descriptor);
  Socket(Socket&& other) noexcept = default;
  Socket& operator=(Socket&& other) noexcept;
  ~Socket();

  explicit operator bool() const { return static_cast<bool>(descriptor_); }
  int fd() const { return descriptor_.get(); }
  Readiness& ready() const;

  /// Appends what has come, until `bytes` has `limit`. False once the peer has ended or failed.
  bool receive(std::string& bytes, std::size_t limit) const;
  /// For the few bytes of a greeting, which an idle socket always has room for.
  bool sendWhole(std::string_view bytes) const;

private:
  Loop* loop_ = nullptr;
  Descriptor descriptor_;
};

/// Owns the tasks, and gives each its steps in turn.
class Loop {
public:
  explicit Loop(std::unique_ptr<Poller> poller) : poller_(std::move(poller)) {}

  template <class Kind, class... Arguments>
  Kind& start(Arguments&&... arguments) {
    auto made = std::make_unique<Kind>(std::forward<Arguments>(arguments)...);
    Kind& task = *made;
    tasks_[task.id()] = {std::move(made)};
    wake(task.id());
    return task;
  }
  void wake(TaskId task);
  void wakeAll();

  /// Waits for some task to be due, until `deadline` at most, and steps those that are.
  void turn(Clock::time_point deadline = Clock::time_point::max());
  /// Ends every task.
  void clear() { tasks_.clear(); }

private:
  friend Task;
  friend Socket;

  struct Entry {
    std::unique_ptr<Task> task;
    bool due = false;
  };

  std::unique_ptr<Poller> poller_;
  std::vector<Readiness> readiness_; ///< By descriptor, as is `owners_`.
  std::vector<TaskId> owners_;
  std::set<std::pair<Clock::time_point, TaskId>> alarms_;
  std::vector<TaskId> due_;
  std::uint64_t lastId_ = 0;
  std::unordered_map<TaskId, Entry> tasks_;
};

} // namespace ral::gateway
