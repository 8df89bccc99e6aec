#pragma once

#include "ir/policy/network/endpoint.h"

#include <vector>

namespace ral::gateway {

/// A proxy that the launcher's environment names.
struct UpstreamProxy {
  bool socks = false;
  Endpoint server;
  std::optional<std::string> user;
  std::string password;
  std::string fault; ///< Why it cannot be used, with no password in it. Empty if it can.
};

/// Reads `https_proxy`, `http_proxy`, `all_proxy` and `no_proxy`, in either case.
class UpstreamProxies {
public:
  /// Tells standard error of a proxy that cannot be used.
  UpstreamProxies();

  /// Null where `destination` is reached directly.
  const UpstreamProxy* proxyFor(const Endpoint& destination) const;

private:
  std::optional<UpstreamProxy> forPlainHttp_;
  std::optional<UpstreamProxy> forTheRest_;
  std::vector<Endpoint> exempt_;
  bool exemptsAll_ = false;
};

/// A host's name, or its address with no brackets.
std::string hostOf(const Endpoint& endpoint);
/// Nothing unless `host` is a proper name or address.
std::optional<Endpoint> endpointOf(std::string_view host, std::uint16_t port);

} // namespace ral::gateway
