#pragma once

#include "runtime/gateway/gateway.h"

namespace ral::gateway {

/// Serves HTTP `CONNECT`, plain HTTP and SOCKS5 on a new port of the loopback, to clients that know
/// a new token. Returns the proxy's URL, with that token as its password.
std::string openProxyDoor(Gateway& gateway);

} // namespace ral::gateway
