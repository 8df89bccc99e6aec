#include "runtime/gateway/relay/relay.h"

#include <netinet/tcp.h>

namespace ral::gateway {
namespace {

using Progress = Task::Progress;
using enum Stream::State;

constexpr std::chrono::seconds youth(10);
constexpr int idleSeconds = 60;
#ifdef TCP_KEEPIDLE
constexpr int idleOption = TCP_KEEPIDLE;
#else
constexpr int idleOption = TCP_KEEPALIVE;
#endif

} // namespace

Relay::Relay(Connection& connection, Socket command, Socket peer, HostTraffic* row)
    : connection_(connection), command_(std::move(command)), peer_(std::move(peer)),
      outward_(connection.gateway().haulage, command_, peer_, (row ? *row : untallied_).sent),
      inward_(connection.gateway().haulage, peer_, command_, (row ? *row : untallied_).received),
      old_(Clock::now() + youth) {
  connection.setAlarm(*old_);
}

Relay::Relay(Connection& connection, Socket command, Socket host)
    : Relay(connection, std::move(command), std::move(host), nullptr) {}

Relay::Relay(Connection& connection, Socket command, Route& route, std::string heard)
    : Relay(connection, std::move(command), route.takeServer(),
            &connection.gateway().tally.reach(route.destination())) {
  inward_.insert(route.greeting());
  const Endpoint& destination = route.destination();
  if (destination.isNamed() || !connection.gateway().rules.exclusions.empty())
    inspector_.emplace(connection.gateway(), destination, std::move(heard));
  else
    outward_.insert(heard);
}

/// A server must not take what was cut short for all that the command sent.
Relay::~Relay() {
  if (outward_.state() == Open)
    resetOnClose(peer_.fd());
}

Progress Relay::reset() const {
  resetOnClose(command_.fd());
  resetOnClose(peer_.fd());
  return Progress::Ended;
}

/// The command's own keep-alives stop here, and a peer that has vanished must not hold a place for
/// ever. Most connections end too soon to be worth the calls.
void Relay::watchIfOld() {
  if (!old_ || Clock::now() < *old_)
    return;
  old_.reset();
  for (const int socket : {command_.fd(), peer_.fd()}) {
    setOption(socket, IPPROTO_TCP, idleOption, idleSeconds);
    setOption(socket, SOL_SOCKET, SO_KEEPALIVE);
  }
}

Progress Relay::advance() {
  watchIfOld();
  established_ |= command_.ready().writable;
  if (!established_)
    return Progress::Waiting;
  if (inspector_) {
    const Inspector::Verdict verdict = inspector_->advance(command_, outward_);
    if (verdict == Inspector::Verdict::Refused)
      return reset();
    if (verdict == Inspector::Verdict::Passed)
      inspector_.reset();
    else
      outward_.flush();
  }
  if (!inspector_ && outward_.pump())
    connection_.yield();
  if (connection_.gateway().finishing)
    return outward_.state() == Open ? Progress::Waiting : Progress::Ended;
  if (inward_.pump())
    connection_.yield();

  if (outward_.state() == Broken || inward_.state() == Broken)
    return reset();
  // Of a side that has failed, all that it had sent has been passed on.
  const bool commandGone = outward_.state() == Ended && command_.ready().failed;
  const bool peerGone = inward_.state() == Ended && peer_.ready().failed;
  const bool over = outward_.state() != Open && inward_.state() != Open;
  return over || commandGone || peerGone ? Progress::Ended : Progress::Waiting;
}

} // namespace ral::gateway
