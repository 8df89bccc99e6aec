#include "runtime/gateway/outward/dialer.h"

#include <algorithm>

namespace ral::gateway {
namespace {

constexpr std::chrono::milliseconds headStart(250);
constexpr std::chrono::seconds patience(60);
constexpr std::size_t mostAtOnce = 4;

} // namespace

Dialer::Dialer(Task& task, std::vector<IpAddress> addresses, std::uint16_t port,
               SocketMaker makeSocket)
    : task_(task), addresses_(std::move(addresses)), port_(port),
      makeSocket_(std::move(makeSocket)) {
  // The second try is in the other family, in case the first one's route is broken.
  const auto other = std::ranges::find_if(addresses_, [&](const IpAddress& address) {
    return address.isV4() != addresses_.front().isV4();
  });
  if (other != addresses_.end())
    std::rotate(addresses_.begin() + 1, other, other + 1);
}

std::optional<Socket> Dialer::advance() {
  std::erase_if(attempts_, [](const Socket& attempt) {
    // A server that spoke and then hung up was reached all the same.
    char byte = 0;
    return attempt.ready().failed && recv(attempt.fd(), &byte, 1, MSG_PEEK) <= 0;
  });
  for (Socket& attempt : attempts_)
    if (attempt.ready().writable)
      return std::move(attempt);

  const Clock::time_point now = Clock::now();
  while (tried_ < addresses_.size() && (attempts_.empty() || now >= nextMove_)) {
    const SocketAddress peer(addresses_[tried_++], port_);
    Descriptor made = makeSocket_(peer.family());
    if (!made || !beginConnecting(made.get(), peer))
      continue;
    if (attempts_.size() == mostAtOnce)
      attempts_.pop_back();
    if (Socket attempt(task_, std::move(made)); attempt)
      attempts_.push_back(std::move(attempt));
    nextMove_ = now + headStart;
  }
  if (attempts_.empty() || now >= nextMove_ + patience)
    return Socket();
  task_.setAlarm(tried_ < addresses_.size() ? nextMove_ : nextMove_ + patience);
  return std::nullopt;
}

} // namespace ral::gateway
