#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"

namespace ral {

/// What a warm sandbox's spawner is asked. Each request comes with a channel of its own, since
/// several processes may be writing to the shared one.
enum class SpawnerRequest : std::uint8_t {
  Spawn, ///< A `SpawnOrder` follows on that channel.
  Census ///< Is answered with a `bool`: whether the sandbox holds any process.
};

template <class Wire>
void transfer(Wire& wire, SpawnerRequest& request) {
  wire.bounded(request, SpawnerRequest::Census);
}

/// A command for a warm sandbox, with what it is to inherit from its caller.
struct SpawnOrder {
  Command command;
  /// The numbers that the command's descriptors are to have, in ascending order.
  std::vector<std::int32_t> numbers;
  std::optional<std::uint32_t> umask;
  SignalSet blocked = 0;
  SignalSet ignored = 0;
  bool reportsStops = false;
  /// Which of the descriptors, by position, are the pseudo-terminal that is to control it.
  std::vector<std::uint32_t> onTerminal;
  bool takesTerminal = false;
};

template <class Wire>
void transfer(Wire& wire, SpawnOrder& order) {
  wire(order.command, order.numbers, order.umask, order.blocked, order.ignored, order.reportsStops,
       order.onTerminal, order.takesTerminal);
}

/// Returns the request's own channel. If that is empty, nothing was asked, and `errno` says why.
Channel askSpawner(const Channel& spawner, SpawnerRequest request);

/// `descriptors` are one for each of the order's `numbers`.
void sendOrder(const Channel& channel, const SpawnOrder& order, std::span<const int> descriptors);
/// Nothing unless it came whole.
std::optional<SpawnOrder> receiveOrder(const Channel& channel,
                                       std::vector<Descriptor>& descriptors);

} // namespace ral
