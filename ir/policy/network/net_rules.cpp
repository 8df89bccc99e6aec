#include "ir/policy/network/net_rules.h"

#include <algorithm>

namespace ral {
namespace {

using Kind = Endpoint::Kind;
using Ports = std::vector<std::uint16_t>;

const NetEntry* firstCovering(const std::vector<NetEntry>& entries, const Endpoint& request) {
  const auto found = std::ranges::find_if(
      entries, [&](const NetEntry& entry) { return entry.endpoint.covers(request); });
  return found == entries.end() ? nullptr : &*found;
}

Ports allowedOf(Ports ports, const NetRules& rules, Endpoint subject) {
  std::ranges::sort(ports);
  ports.erase(std::unique(ports.begin(), ports.end()), ports.end());
  std::erase_if(ports, [&](std::uint16_t port) {
    subject.port = port;
    return !rules.allows(subject);
  });
  return ports;
}

Ports namedPorts(const NetRules& rules, const Endpoint& subject) {
  Ports ports;
  rules.forEachEntry([&](const NetEntry& entry) {
    if (!entry.endpoint.coversHost(subject))
      return;
    if (!entry.endpoint.port)
      ports.insert(ports.end(), Endpoint::webPorts.begin(), Endpoint::webPorts.end());
    else if (entry.endpoint.port != Endpoint::anyPort)
      ports.push_back(*entry.endpoint.port);
  });
  return ports;
}

} // namespace

const NetEntry* allowanceOf(const NetList& list, const Endpoint& request) {
  return firstCovering(list.entries, request);
}

bool NetRules::needsGateway() const {
  return !isOpen() && !offline &&
         std::ranges::none_of(lists, [](const NetList& list) { return list.entries.empty(); });
}

const NetEntry* NetRules::exclusionOf(const Endpoint& request) const {
  if (const NetEntry* entry = firstCovering(exclusions, request))
    return entry;
  const bool single = request.kind == Kind::Address && request.bits == IpAddress::bits;
  const std::optional<IpAddress> inner = single ? request.address.wrapped() : std::nullopt;
  return inner ? firstCovering(exclusions, Endpoint::at(*inner, request.port.value_or(0)))
               : nullptr;
}

bool NetRules::allows(const Endpoint& request) const {
  return !offline && exclusionOf(request) == nullptr &&
         std::ranges::all_of(
             lists, [&](const NetList& list) { return allowanceOf(list, request) != nullptr; });
}

bool NetRules::mayResolve(const std::string& normalName) const {
  return !portsOf(Endpoint::host(normalName, Endpoint::anyPort)).empty();
}

bool NetRules::mayDial(const Endpoint& named, const IpAddress& address,
                       std::span<const IpAddress> hostsOwn) const {
  const Endpoint dialled = Endpoint::at(address, named.port.value_or(Endpoint::webPorts[0]));
  if (!allows(named) || exclusionOf(dialled) != nullptr)
    return false;
  const AddressClass kind = classify(address);
  const std::optional<IpAddress> inner = address.wrapped();
  const bool guarded =
      kind > AddressClass::Private || std::ranges::any_of(hostsOwn, [&](const IpAddress& own) {
        return own == address || own == inner;
      });
  if (lists.empty())
    return !guarded || isOpen();
  return std::ranges::all_of(lists, [&](const NetList& list) {
    const auto namesExactly = [&](const NetEntry& entry) {
      return entry.endpoint.kind == Kind::Host && entry.endpoint.covers(named);
    };
    return allowanceOf(list, dialled) != nullptr ||
           (!guarded &&
            (kind == AddressClass::Public || std::ranges::any_of(list.entries, namesExactly)));
  });
}

Ports NetRules::portsOf(Endpoint subject) const {
  Ports ports = namedPorts(*this, subject);
  ports.push_back(Endpoint::anyPort);
  return allowedOf(std::move(ports), *this, std::move(subject));
}

Ports NetRules::localPorts() const {
  const Endpoint subject = Endpoint::loopback(Endpoint::anyPort);
  return allowedOf(namedPorts(*this, subject), *this, subject);
}

Ports NetRules::publishedPorts() const {
  const Endpoint subject{.kind = Kind::Publish};
  return allowedOf(namedPorts(*this, subject), *this, subject);
}

} // namespace ral
