#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"

namespace ral {

/// Passes the gateway's sockets outwards, in as many `Network` messages as it takes.
inline void sendNetwork(const Channel& channel, std::span<const Descriptor> sockets) {
  while (!sockets.empty()) {
    std::vector<int> numbers;
    for (; !sockets.empty() && numbers.size() < Channel::mostDescriptors;
         sockets = sockets.subspan(1))
      numbers.push_back(sockets.front().get());
    if (!channel.send(Message{Message::Kind::Network, static_cast<int>(numbers.size())}, numbers))
      failSystem("pass on the sandbox's network");
  }
}

/// Moves what came with a `Network` message to the end of `sockets`.
inline void takeNetwork(const Message& message, std::vector<Descriptor>& passed,
                        std::vector<Descriptor>& sockets) {
  if (passed.size() != static_cast<std::size_t>(message.value))
    throw Error("cannot receive the sockets of the sandbox's network");
  std::ranges::move(passed, std::back_inserter(sockets));
  passed.clear();
}

} // namespace ral
