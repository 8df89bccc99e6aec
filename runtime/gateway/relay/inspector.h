#pragma once

#include "runtime/gateway/gateway.h"

namespace ral::gateway {

/// Holds a client's first bytes back until it is clear that they name no host that is not allowed.
class Inspector {
public:
  enum class Verdict : std::uint8_t { Pending, Passed, Refused };

  /// `heard` has been read from the client already.
  Inspector(Gateway& gateway, Endpoint destination, std::string heard)
      : gateway_(gateway), destination_(std::move(destination)), heard_(std::move(heard)) {}

  /// Inserts into `onward` whatever may go. A refusal has been tallied.
  Verdict advance(const Socket& client, Stream& onward);

private:
  bool admits(const std::string& host) const;

  Gateway& gateway_;
  Endpoint destination_;
  std::string heard_;
  std::size_t passed_ = 0;
};

} // namespace ral::gateway
