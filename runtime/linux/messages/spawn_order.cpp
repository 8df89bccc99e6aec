#include "runtime/linux/messages/spawn_order.h"

#include <cerrno>

namespace ral {

Channel askSpawner(const Channel& spawner, SpawnerRequest request) {
  auto [mine, theirs] = Channel::pair();
  const int fd = theirs.fd();
  return spawner.send(request, std::span(&fd, 1)) ? std::move(mine) : Channel();
}

void sendOrder(const Channel& channel, const SpawnOrder& order, std::span<const int> descriptors) {
  if (!channel.send(order, descriptors) && errno != EPIPE && errno != ECONNRESET)
    failSystem("hand the command to the sandbox");
}

std::optional<SpawnOrder> receiveOrder(const Channel& channel,
                                       std::vector<Descriptor>& descriptors) {
  std::optional<SpawnOrder> order = channel.receive<SpawnOrder>(&descriptors);
  // The kernel drops the descriptors for which there is no room.
  return order && order->numbers.size() == descriptors.size() ? std::move(order) : std::nullopt;
}

} // namespace ral
