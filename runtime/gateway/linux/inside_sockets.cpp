#include "runtime/gateway/linux/inside_sockets.h"

#include "runtime/gateway/linux/confinement.h"
#include "runtime/gateway/linux/packet_socket.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/sandbox_network.h"

#include <poll.h>
#include <unistd.h>

namespace ral::gateway {
namespace {

constexpr std::array families{AF_INET, AF_INET6};
/// A channel is writable while it holds only a few batches, which is how far the maker runs ahead.
constexpr int channelBytes = 8192;

void sendBatch(const Channel& channel, int family) {
  constexpr std::size_t batchSize = 8;
  std::vector<Descriptor> made;
  std::vector<int> numbers;
  while (made.size() < batchSize) {
    Descriptor socket = streamSocket(family);
    if (!socket || !allowAnySource(socket.get(), family) ||
        !setOption(socket.get(), SOL_SOCKET, SO_REUSEADDR))
      break;
    numbers.push_back(made.emplace_back(std::move(socket)).get());
  }
  if (!channel.send(true, numbers))
    _exit(0);
}

[[noreturn]] void runMaker(int sample, const std::array<Channel, 2>& channels) {
  enterNetworkOf(sample);
  closeAllExcept({channels[0].fd(), channels[1].fd()});
  releaseStreams({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, channels[0].fd());
  confine();
  for (;;) {
    pollfd polled[] = {{channels[0].fd(), POLLOUT, 0}, {channels[1].fd(), POLLOUT, 0}};
    poll(polled, std::size(polled), -1);
    for (std::size_t index = 0; index < families.size(); ++index)
      if (polled[index].revents != 0)
        sendBatch(channels[index], families[index]);
  }
}

} // namespace

InsideSockets::InsideSockets(int sample) {
  std::array<Channel, 2> makers;
  for (std::size_t index = 0; index < families.size(); ++index) {
    std::tie(supplies_[index].channel, makers[index]) = Channel::pair();
    setOption(makers[index].fd(), SOL_SOCKET, SO_SNDBUF, channelBytes);
  }
  maker_ = check(fork(), "start a process");
  if (maker_ > 0)
    return;
  try {
    runMaker(sample, makers);
  } catch (const Error& error) {
    writeAll(STDERR_FILENO, std::string("ralrun-gateway: ") + error.what() + '\n');
    _exit(error.exitStatus());
  }
}

InsideSockets::~InsideSockets() {
  supplies_ = {};
  waitFor(maker_);
}

Descriptor InsideSockets::take(int family) {
  Supply& supply = supplies_[family == families[0] ? 0 : 1];
  if (supply.stock.empty() && !supply.channel.receive<bool>(&supply.stock))
    throw Error("lost touch with the sandbox's network");
  if (supply.stock.empty())
    return {};
  Descriptor socket = std::move(supply.stock.back());
  supply.stock.pop_back();
  return socket;
}

} // namespace ral::gateway
