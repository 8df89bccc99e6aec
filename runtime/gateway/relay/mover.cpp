#include "runtime/gateway/relay/mover.h"

#include <algorithm>
#include <unistd.h>

namespace ral::gateway {

long CopyingMover::move(int from, int to, std::size_t limit, std::string& rest) {
  const ssize_t taken = read(from, buffer_.get(), limit);
  if (taken > 0)
    rest.assign(buffer_.get() + std::max<ssize_t>(write(to, buffer_.get(), taken), 0),
                buffer_.get() + taken);
  return taken;
}

} // namespace ral::gateway
