#pragma once

#include "runtime/gateway/gateway.h"
#include "runtime/gateway/linux/inside_sockets.h"

namespace ral::gateway {

/// Leads from `listener`, on the sandbox's loopback, to the same port of the host's.
void openLocalDoor(Gateway& gateway, Descriptor listener);
/// Leads from `listener`, on the host's loopback, to the same port of the sandbox's.
void openPublishedDoor(Gateway& gateway, InsideSockets& sockets, Descriptor listener);

} // namespace ral::gateway
