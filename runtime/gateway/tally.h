#pragma once

#include "ir/policy/network/endpoint.h"
#include "ir/policy/network/traffic.h"

#include <map>
#include <tuple>
#include <vector>

namespace ral::gateway {

/// What was reached and what was refused. Past a limit, further hosts share one row.
class Tally {
public:
  /// Counts a connection. The row stays where it is, for the bytes to be counted in.
  HostTraffic& reach(const Endpoint& destination);
  /// `why` is empty where the rules themselves say no. `port` is 0 for a lookup.
  void refuse(const std::string& host, std::uint16_t port, const std::string& why = {});
  bool hasRefusedLookup(const std::string& name) const { return refused_.contains({name, 0, ""}); }
  void forgetLookup(const std::string& name) { refused_.erase({name, 0, ""}); }

  std::vector<HostTraffic> rows() const;

private:
  using Rows = std::map<std::tuple<std::string, std::uint16_t, std::string>, HostTraffic>;
  static HostTraffic& rowIn(Rows& rows, Rows::key_type key);

  // Apart, so that a flood of refusals cannot hide a host that was reached.
  Rows reached_;
  Rows refused_;
};

} // namespace ral::gateway
