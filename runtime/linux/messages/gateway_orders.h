#pragma once

#include "ir/policy/network/net_rules.h"

namespace ral {

/// What the launcher tells the gateway. The numbers are of descriptors that it inherits.
struct GatewayOrders {
  NetRules rules;
  std::vector<std::int32_t> inside;    ///< From `furnishNetwork`.
  std::vector<std::int32_t> published; ///< Listeners on the host's loopback.
};

template <class Wire>
void transfer(Wire& wire, GatewayOrders& orders) {
  wire(orders.rules, orders.inside, orders.published);
}

} // namespace ral
