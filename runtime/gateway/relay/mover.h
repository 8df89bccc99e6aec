#pragma once

#include "runtime/gateway/events/loop.h"

namespace ral::gateway {

/// Carries bytes from one socket to another, one load at a time.
class Mover {
public:
  static constexpr std::size_t largestLoad = std::size_t{256} << 10U;

  virtual ~Mover() = default;
  /// Takes up to `limit` bytes, and returns as `read` does. What `to` does not take at once is left
  /// in `rest`.
  virtual long move(int from, int to, std::size_t limit, std::string& rest) = 0;
};

/// For any POSIX system.
class CopyingMover : public Mover {
public:
  long move(int from, int to, std::size_t limit, std::string& rest) override;

private:
  std::unique_ptr<char[]> buffer_{new char[largestLoad]};
};

} // namespace ral::gateway
