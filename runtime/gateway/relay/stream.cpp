#include "runtime/gateway/relay/stream.h"

#include <cerrno>
#include <sys/socket.h>
#include <unistd.h>

namespace ral::gateway {
namespace {

constexpr int loadsInOneTurn = 8;
/// Beyond this backlog the loads are small, so that stalled receivers cannot add much to it.
constexpr std::size_t largeBacklog = std::size_t{16} << 20U;
constexpr std::size_t smallLoad = 4096;

} // namespace

void Stream::insert(std::string_view bytes) {
  waiting_ += bytes;
  haulage_.backlog += bytes.size();
  counter_ += bytes.size();
}

bool Stream::flush() {
  while (state_ == State::Open && delivered_ < waiting_.size() && to_.ready().writable) {
    const ssize_t count =
        write(to_.fd(), waiting_.data() + delivered_, waiting_.size() - delivered_);
    haulage_.deliveries += count > 0 ? 1 : 0;
    if (count >= 0)
      delivered_ += count;
    else if (errno == EAGAIN)
      to_.ready().writable = false;
    else
      state_ = State::Unwelcome;
  }
  if (delivered_ < waiting_.size())
    return false;
  haulage_.backlog -= std::exchange(delivered_, 0);
  std::string().swap(waiting_);
  return true;
}

bool Stream::pump() {
  for (int load = 0; load < loadsInOneTurn; ++load) {
    if (!flush() || state_ != State::Open || !from_.ready().readable)
      return false;
    const std::size_t limit = haulage_.backlog < largeBacklog ? Mover::largestLoad : smallLoad;
    const long count = haulage_.mover->move(from_.fd(), to_.fd(), limit, waiting_);
    if (count > 0) {
      counter_ += count;
      ++haulage_.deliveries;
      haulage_.backlog += waiting_.size();
    } else if (count == 0) {
      shutdown(to_.fd(), SHUT_WR);
      state_ = State::Ended;
    } else if (errno == EAGAIN) {
      from_.ready().readable = false;
    } else {
      state_ = State::Broken;
    }
  }
  return true;
}

} // namespace ral::gateway
