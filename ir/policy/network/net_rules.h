#pragma once

#include "ir/base/origin.h"
#include "ir/policy/network/endpoint.h"

#include <span>
#include <vector>

namespace ral {

struct NetEntry {
  Endpoint endpoint;
  Origin origin;
  bool operator==(const NetEntry&) const = default;
};

/// All that one layer allows and publishes.
struct NetList {
  Origin origin;
  std::vector<NetEntry> entries;
  bool operator==(const NetList&) const = default;
};

/// What one layer, or a whole stack, says of the network. Every list must allow a request, and an
/// exclusion wins. The default value is the host's network.
struct NetRules {
  std::optional<Origin> offline;
  std::vector<NetList> lists; ///< At most one in a layer. With none, only exclusions refuse.
  std::vector<NetEntry> exclusions;
  bool operator==(const NetRules&) const = default;

  bool isOpen() const { return !offline && lists.empty() && exclusions.empty(); }
  /// Neither the host's network nor an empty one would keep these rules.
  bool needsGateway() const;

  /// A name or an address with its port, or a port to publish. A name must still pass `mayDial`.
  bool allows(const Endpoint& request) const;
  /// Whether the name is allowed on any port. One that is not must never reach a resolver.
  bool mayResolve(const std::string& normalName) const;
  /// Whether a request for a name may go to the address that it resolved to. Implies `allows`.
  bool mayDial(const Endpoint& named, const IpAddress& address,
               std::span<const IpAddress> hostsOwn) const;

  /// The ports on which the host or address of `subject` is allowed, among those that entries name.
  /// `anyPort` is there if all the others are allowed. Sorted, like the two below.
  std::vector<std::uint16_t> portsOf(Endpoint subject) const;
  /// The ports of the host's loopback that an entry names and the rules allow.
  std::vector<std::uint16_t> localPorts() const;
  std::vector<std::uint16_t> publishedPorts() const;

  /// The first exclusion that covers `request`, in any IPv6 wrapping; or null.
  const NetEntry* exclusionOf(const Endpoint& request) const;

  template <class Visit>
  void forEachEntry(Visit visit) const {
    for (const NetList& list : lists)
      for (const NetEntry& entry : list.entries)
        visit(entry);
    for (const NetEntry& entry : exclusions)
      visit(entry);
  }
};

/// The first entry of `list` that covers `request`, or null.
const NetEntry* allowanceOf(const NetList& list, const Endpoint& request);

template <class Wire>
void transfer(Wire& wire, NetEntry& entry) {
  wire(entry.endpoint, entry.origin);
}

template <class Wire>
void transfer(Wire& wire, NetList& list) {
  wire(list.origin, list.entries);
}

template <class Wire>
void transfer(Wire& wire, NetRules& rules) {
  wire(rules.offline, rules.lists, rules.exclusions);
}

} // namespace ral
