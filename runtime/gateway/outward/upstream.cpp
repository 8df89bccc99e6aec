#include "runtime/gateway/outward/upstream.h"

#include "ir/base/text.h"
#include "runtime/gateway/protocols/http.h"
#include "runtime/posix/descriptor.h"

#include <algorithm>
#include <cstdlib>
#include <unistd.h>

namespace ral::gateway {
namespace {

constexpr std::uint16_t httpPort = 80, socksPort = 1080;
constexpr std::size_t longestSocksField = 255;

std::string setting(const char* lower, const char* upper) {
  for (const char* name : {lower, upper})
    if (const char* value = std::getenv(name); value && *value != '\0')
      return value;
  return {};
}

std::optional<UpstreamProxy> proxyIn(const char* lower, const char* upper) {
  const std::string value = setting(lower, upper);
  if (value.empty())
    return std::nullopt;
  const std::optional<http::Url> url = http::parseUrl(value);
  const std::string_view scheme = url ? url->scheme : "http";
  std::string_view rest = std::string_view(value).substr(url ? scheme.size() + 3 : 0);

  UpstreamProxy proxy{.socks = scheme == "socks5" || scheme == "socks5h" || scheme == "socks"};
  // People leave an `@` or a `/` in a password unescaped.
  if (const std::size_t at = rest.rfind('@'); at != std::string_view::npos) {
    const std::size_t colon = std::min(rest.find(':'), at);
    proxy.user = http::percentDecoded(rest.substr(0, colon));
    proxy.password = http::percentDecoded(rest.substr(0, at).substr(std::min(colon + 1, at)));
    rest.remove_prefix(at + 1);
  }
  const http::Authority authority = http::parseAuthority(rest.substr(0, rest.find('/')));
  const std::optional<Endpoint> server =
      endpointOf(authority.host, authority.port.value_or(proxy.socks ? socksPort : httpPort));
  const bool fits =
      std::max(proxy.user.value_or("").size(), proxy.password.size()) <= longestSocksField;
  if (!server || (proxy.socks ? !fits : scheme != "http" && scheme != "HTTP")) {
    // With no gateway at all, each look-up inside would wait until it timed out.
    proxy.fault = std::string("cannot use the proxy in ") + lower + " or " + upper;
    writeAll(STDERR_FILENO,
             "ralrun-gateway: " + proxy.fault +
                 "\n  write it as http://[USER:PASSWORD@]HOST:PORT, or the same with socks5://\n");
    return proxy;
  }
  proxy.server = *server;
  return proxy;
}

} // namespace

UpstreamProxies::UpstreamProxies()
    : forPlainHttp_(proxyIn("http_proxy", "HTTP_PROXY")),
      forTheRest_(proxyIn("https_proxy", "HTTPS_PROXY")) {
  if (!forTheRest_)
    forTheRest_ = proxyIn("all_proxy", "ALL_PROXY");
  if (!forTheRest_)
    forTheRest_ = forPlainHttp_;
  if (!forPlainHttp_)
    forPlainHttp_ = forTheRest_;

  std::string list = setting("no_proxy", "NO_PROXY");
  std::ranges::replace(list, ' ', ',');
  for (std::string_view entry : split(list, ',')) {
    exemptsAll_ |= entry == "*";
    entry.remove_prefix(std::min(entry.find_first_not_of("*."), entry.size()));
    std::optional<Endpoint> exempt = Endpoint::parse(entry);
    if (!exempt)
      continue;
    exempt->port = exempt->port.value_or(Endpoint::anyPort);
    exempt_.push_back(*exempt);
    if (exempt->kind == Endpoint::Kind::Host)
      exempt_.emplace_back(*exempt).kind = Endpoint::Kind::Beneath;
  }
}

const UpstreamProxy* UpstreamProxies::proxyFor(const Endpoint& destination) const {
  const std::optional<UpstreamProxy>& proxy =
      destination.port == httpPort ? forPlainHttp_ : forTheRest_;
  if (!proxy || exemptsAll_)
    return nullptr;
  const bool onThisLink =
      !destination.isNamed() && classify(destination.address) > AddressClass::Private;
  const auto exempts = [&](const Endpoint& entry) { return entry.covers(destination); };
  return onThisLink || std::ranges::any_of(exempt_, exempts) ? nullptr : &*proxy;
}

std::string hostOf(const Endpoint& endpoint) {
  return endpoint.isNamed() ? endpoint.name : endpoint.address.text();
}

std::optional<Endpoint> endpointOf(std::string_view host, std::uint16_t port) {
  if (port == Endpoint::anyPort)
    return std::nullopt;
  if (const std::optional<IpAddress> address = IpAddress::parse(host))
    return Endpoint::at(*address, port);
  if (std::optional<std::string> name = normalHostName(host))
    return Endpoint::host(std::move(*name), port);
  return std::nullopt;
}

} // namespace ral::gateway
