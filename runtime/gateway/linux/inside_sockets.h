#pragma once

#include "runtime/linux/system/channel.h"

#include <array>
#include <sys/types.h>

namespace ral::gateway {

/// TCP sockets of the sandbox's network. A process that enters it cannot come back, so a child
/// stays there and makes them, a little ahead of need.
class InsideSockets {
public:
  /// `sample` is a socket of that network. Call it before any thread starts.
  explicit InsideSockets(int sample);
  InsideSockets(const InsideSockets&) = delete;
  InsideSockets& operator=(const InsideSockets&) = delete;
  ~InsideSockets();

  /// As `streamSocket` makes them, but free to take any address. Empty on failure.
  Descriptor take(int family);

private:
  struct Supply {
    Channel channel;
    std::vector<Descriptor> stock;
  };
  std::array<Supply, 2> supplies_;
  pid_t maker_ = -1;
};

} // namespace ral::gateway
