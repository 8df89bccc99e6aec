#pragma once

#include "ir/policy/network/net_rules.h"
#include "runtime/gateway/outward/host_resolver.h"
#include "runtime/gateway/outward/upstream.h"
#include "runtime/gateway/relay/stream.h"
#include "runtime/gateway/tally.h"

namespace ral::gateway {

/// What every connection of one sandbox shares. The doors through which they come are tasks of
/// `loop`.
struct Gateway {
  /// Each takes two descriptors, and up to five while it is being made.
  static constexpr std::size_t mostConnections = 4096;

  Gateway(NetRules given, std::unique_ptr<Poller> poller, std::unique_ptr<Mover> mover);
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway() { loop.clear(); }

  /// Serves until `lifeline` ends, and then delivers what the command had already sent.
  void serve(Descriptor lifeline);
  bool isFull() const { return connections >= mostConnections; }

  const NetRules rules;
  const UpstreamProxies proxies;
  Loop loop;
  HostResolver& resolver;
  Haulage haulage;
  Tally tally;
  std::size_t connections = 0;
  bool finishing = false; ///< The command has ended.
};

/// A task that counts towards `mostConnections`.
class Connection : public Task {
public:
  explicit Connection(Gateway& gateway) : Task(gateway.loop), gateway_(gateway) {
    ++gateway_.connections;
  }
  ~Connection() override { --gateway_.connections; }

  Gateway& gateway() const { return gateway_; }

private:
  Gateway& gateway_;
};

/// Lets the process have the descriptors of `mostConnections`, and outlive a peer that hangs up.
void prepareProcess();

} // namespace ral::gateway
