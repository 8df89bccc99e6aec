#pragma once

#include "ir/policy/network/net_rules.h"
#include "ir/policy/network/traffic.h"
#include "runtime/linux/system/sandbox_network.h"

#include <poll.h>
#include <sys/types.h>

namespace ral {

/// Nothing where no gateway is needed.
std::optional<NetworkNeeds> networkNeedsOf(const NetRules& rules);

/// The launcher's hold on `ralrun-gateway`, which it starts when the network is first used.
class GatewayProcess {
public:
  /// Throws an `Error` if the program is missing, or if a port cannot be published.
  explicit GatewayProcess(NetRules rules);

  void adopt(std::vector<Descriptor> inside) { inside_ = std::move(inside); }
  /// Appends what must be polled. When any of those is ready, call `attend`.
  void addWatches(std::vector<pollfd>& polled) const;
  void attend();

  /// Once the command has ended: waits until what it sent has been delivered.
  std::vector<HostTraffic> finish();

private:
  void start();
  [[noreturn]] void becomeGateway(int launcher) const;

  NetRules rules_;
  Descriptor program_;
  std::vector<Descriptor> inside_;
  std::vector<Descriptor> published_;
  Descriptor line_;
  pid_t process_ = -1;
};

} // namespace ral
