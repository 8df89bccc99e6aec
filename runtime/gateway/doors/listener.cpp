#include "runtime/gateway/doors/listener.h"

#include "runtime/gateway/events/sockets.h"

#include <cerrno>
#include <fcntl.h>

namespace ral::gateway {
namespace {

constexpr std::chrono::milliseconds respite(20);

} // namespace

Listener::Listener(Gateway& gateway, Descriptor listening, Welcome welcome)
    : Task(gateway.loop), gateway_(gateway), socket_(*this, std::move(listening)),
      welcome_(std::move(welcome)) {
  check(fcntl(socket_.fd(), F_SETFL, O_NONBLOCK), "watch a port");
}

Task::Progress Listener::step() {
  while (!gateway_.isFull()) {
    Descriptor accepted = acceptFrom(socket_.fd());
    if (!accepted && errno == EAGAIN) {
      socket_.ready().readable = false;
      return gateway_.finishing ? Progress::Ended : Progress::Waiting;
    }
    if (!accepted)
      break;
    welcome_(std::move(accepted));
  }
  setAlarm(Clock::now() + respite);
  return Progress::Waiting;
}

} // namespace ral::gateway
