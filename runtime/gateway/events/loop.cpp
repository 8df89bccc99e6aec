#include "runtime/gateway/events/loop.h"

#include <algorithm>
#include <cerrno>
#include <unistd.h>

namespace ral::gateway {

Task::Task(Loop& loop) : loop_(loop), id_(TaskId{++loop.lastId_}) {}

Task::~Task() {
  loop_.alarms_.erase({alarm_, id_});
}

void Task::yield() const {
  loop_.wake(id_);
}

void Task::setAlarm(Clock::time_point time) {
  loop_.alarms_.erase({std::exchange(alarm_, time), id_});
  loop_.alarms_.emplace(time, id_);
}

Socket::Socket(const Task& owner, Descriptor descriptor) : loop_(&owner.loop()) {
  if (!descriptor || !loop_->poller_->add(descriptor.get()))
    return;
  descriptor_ = std::move(descriptor);
  const std::size_t size = std::max<std::size_t>(loop_->owners_.size(), fd() + 1);
  loop_->readiness_.resize(size);
  loop_->owners_.resize(size);
  loop_->owners_[fd()] = owner.id();
  ready() = {.watched = true};
}

Socket& Socket::operator=(Socket&& other) noexcept {
  std::swap(loop_, other.loop_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

Socket::~Socket() {
  if (descriptor_)
    ready() = {};
}

Readiness& Socket::ready() const {
  return loop_->readiness_[fd()];
}

bool Socket::receive(std::string& bytes, std::size_t limit) const {
  char buffer[4096];
  while (ready().readable && bytes.size() < limit) {
    const ssize_t count = read(fd(), buffer, std::min(sizeof buffer, limit - bytes.size()));
    if (count > 0)
      bytes.append(buffer, count);
    else if (count == 0 || errno != EAGAIN)
      return false;
    else
      ready().readable = false;
  }
  return true;
}

bool Socket::sendWhole(std::string_view bytes) const {
  return bytes.empty() ||
         write(fd(), bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
}

void Loop::wake(TaskId task) {
  if (const auto found = tasks_.find(task);
      found != tasks_.end() && !std::exchange(found->second.due, true))
    due_.push_back(task);
}

void Loop::wakeAll() {
  for (const auto& entry : tasks_)
    wake(entry.first);
}

void Loop::turn(Clock::time_point deadline) {
  using std::chrono::milliseconds;
  if (!alarms_.empty())
    deadline = std::min(deadline, alarms_.begin()->first);
  const auto patience =
      std::clamp<Clock::duration>(deadline - Clock::now(), {}, std::chrono::hours(1));
  for (const int fd : poller_->wait(
           readiness_, due_.empty() ? std::chrono::ceil<milliseconds>(patience).count() : 0))
    wake(owners_[fd]);
  for (const auto now = Clock::now(); !alarms_.empty() && alarms_.begin()->first <= now;)
    wake(alarms_.extract(alarms_.begin()).value().second);

  for (const TaskId id : std::exchange(due_, {})) {
    const auto found = tasks_.find(id);
    if (found == tasks_.end())
      continue;
    found->second.due = false;
    if (found->second.task->step() == Task::Progress::Ended)
      tasks_.erase(id);
  }
}

} // namespace ral::gateway
