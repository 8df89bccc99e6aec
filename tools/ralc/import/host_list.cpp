#include "tools/ralc/import/host_list.h"

#include "ir/policy/fields/net.h"

#include <algorithm>

namespace ral {
namespace {

using Kind = Endpoint::Kind;

bool isLoopback(const Endpoint& endpoint) {
  return endpoint.kind == Kind::Host ? endpoint.name == "localhost"
                                     : Endpoint{.kind = Kind::Local}.coversHost(endpoint);
}

/// With every port unless it names one, and the host's loopback as `Local`.
std::optional<Endpoint> destinationOf(const std::string& pattern) {
  std::optional<Endpoint> endpoint = Endpoint::parse(pattern);
  if (!endpoint)
    return std::nullopt;
  endpoint->port = endpoint->port.value_or(Endpoint::anyPort);
  if (isLoopback(*endpoint) && endpoint->bits == IpAddress::bits)
    return Endpoint{.kind = Kind::Local, .port = endpoint->port};
  return endpoint;
}

/// `api-*.example.com` as `*.example.com`.
std::string withLeadingWildcard(const std::string& pattern) {
  const std::size_t port = pattern.rfind(':');
  const std::size_t wildcard = pattern.find_last_of("*?", port);
  if (wildcard == std::string::npos)
    return pattern;
  const std::size_t rest = pattern.find_first_of(".:", wildcard);
  return '*' + (rest == std::string::npos ? "" : pattern.substr(rest));
}

} // namespace

void HostList::allow(const std::string& pattern, const Setting& setting) {
  const std::optional<Endpoint> endpoint = destinationOf(pattern);
  const auto leaveOut = [&](const std::string& why) {
    policy_.remark(setting.citation(), "left out: " + why);
  };
  if (!endpoint || pattern.find('/') != std::string::npos || pattern.ends_with(":*")) {
    leaveOut("it is not NAME, *.NAME or an address, with or without :PORT");
  } else if (endpoint->kind == Kind::Local && endpoint->port == Endpoint::anyPort) {
    leaveOut("name each port of the host's loopback, as `local PORT");
  } else if (endpoint->kind == Kind::Public && pattern == "*") {
    policy_.remark(setting.citation(), "became `public: public names on ports 443 and 80");
    hosts_.allowed.push_back({.kind = Kind::Public});
  } else if (const std::string objection = NetField::objectionTo(*endpoint); !objection.empty()) {
    leaveOut(objection);
  } else {
    hosts_.allowed.push_back(*endpoint);
  }
}

void HostList::exclude(const std::string& pattern, const Setting& setting) {
  const std::string cover = withLeadingWildcard(pattern);
  const std::optional<Endpoint> endpoint = destinationOf(cover);
  if (!endpoint)
    setting.reject("is no host", "write NAME, *.NAME or an address, with or without :PORT");
  if (cover != pattern)
    policy_.remark(setting.citation(), "became " + cover + ", which excludes more");
  if (endpoint->kind != Kind::Local && NetField::objectionTo(*endpoint).empty())
    hosts_.excluded.push_back(*endpoint);
  else
    unspellable_.emplace_back(*endpoint, setting.citation());
}

void HostList::allowNothing(const Setting& setting) {
  setting.dismiss();
  policy_.remark(setting.citation(), "filters in a way that ralc cannot, so no host is allowed");
  closed_ = true;
}

bool HostList::allowsNames() const {
  return std::ranges::any_of(hosts_.allowed, &Endpoint::isNamed);
}

void HostList::withdraw(const Endpoint& excluded, const std::string& setting) {
  const std::uint16_t port = excluded.port.value_or(Endpoint::anyPort);
  const bool spareWeb = port != Endpoint::anyPort && !Endpoint().coversPort(port);
  std::vector<Endpoint> kept;
  for (Endpoint allowed : hosts_.allowed) {
    const bool sameHost = excluded.kind == Kind::Public || excluded.coversHost(allowed) ||
                          allowed.coversHost(excluded) ||
                          (excluded.kind == Kind::Local && allowed.kind == Kind::Local);
    if (!sameHost || (port != Endpoint::anyPort && !allowed.coversPort(port))) {
      kept.push_back(allowed);
    } else if (spareWeb && allowed.port == Endpoint::anyPort && allowed.isNamed()) {
      allowed.port.reset();
      policy_.remark(setting, "leaves " + allowed.text() + " only ports 443 and 80");
      kept.push_back(allowed);
    } else {
      policy_.remark(setting, "takes away " + NetField::spellEntry(allowed));
    }
  }
  hosts_.allowed = std::move(kept);
}

void HostList::finish() {
  for (const auto& [excluded, setting] : unspellable_)
    withdraw(excluded, setting);
  policy_.hosts = closed_ ? ForeignPolicy::Hosts{} : hosts_;
}

} // namespace ral
