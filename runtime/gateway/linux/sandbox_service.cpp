#include "runtime/gateway/linux/sandbox_service.h"

#include "runtime/gateway/linux/confinement.h"
#include "runtime/gateway/linux/fast_paths.h"
#include "runtime/gateway/linux/name_server.h"
#include "runtime/gateway/linux/port_doors.h"
#include "runtime/gateway/linux/syn_door.h"
#include "runtime/linux/messages/gateway_orders.h"
#include "runtime/linux/system/capabilities.h"

#include <fcntl.h>
#include <unistd.h>

namespace ral::gateway {
namespace {

int typeOf(int socket) {
  int type = 0;
  socklen_t size = sizeof type;
  check(getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &size), "use the sandbox's network");
  return type;
}

} // namespace

void serveSandbox() {
  auto orders = fromWire<GatewayOrders>(readAll(STDIN_FILENO, "the gateway's orders"));
  InsideSockets sockets(orders.inside.at(0));
  // As the owner of the sandbox's user namespace, it keeps its say over that network.
  renouncePrivileges();
  confine();

  StandIns standIns;
  Gateway gateway(std::move(orders.rules), std::make_unique<EpollPoller>(),
                  std::make_unique<SplicingMover>());
  for (const int fd : orders.inside)
    if (const int type = typeOf(fd); type == SOCK_RAW)
      gateway.loop.start<SynDoor>(gateway, standIns, sockets, Descriptor(fd));
    else if (type == SOCK_DGRAM)
      gateway.loop.start<NameServer>(gateway, standIns, Descriptor(fd));
    else
      openLocalDoor(gateway, Descriptor(fd));
  for (const int fd : orders.published)
    openPublishedDoor(gateway, sockets, Descriptor(fd));

  gateway.serve(Descriptor(dup(STDOUT_FILENO)));
  fcntl(STDOUT_FILENO, F_SETFL, 0);
  writeAll(STDOUT_FILENO, toWire(gateway.tally.rows()));
}

} // namespace ral::gateway
