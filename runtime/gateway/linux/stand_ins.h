#pragma once

#include "ir/policy/network/ip_address.h"

#include <map>

namespace ral::gateway {

/// The addresses that the sandbox is given for names, from 198.18.0.0/15. When they run out the
/// oldest is used again, which at worst leads to another allowed name.
class StandIns {
public:
  IpAddress addressOf(const std::string& name);
  /// Null for an address that stands for no name.
  const std::string* nameOf(const IpAddress& address) const;

private:
  std::map<std::string, IpAddress> addresses_;
  std::map<IpAddress, std::string> names_;
  std::uint32_t given_ = 0;
};

} // namespace ral::gateway
