#pragma once

namespace ral::gateway {

/// What the launcher starts. Standard input has the `GatewayOrders`. Standard output is a socket:
/// when the launcher shuts its end, the gateway finishes and answers with the traffic.
void serveSandbox();

} // namespace ral::gateway
