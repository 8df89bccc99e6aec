#include "runtime/gateway/outward/tunnel.h"

#include "runtime/gateway/events/sockets.h"
#include "runtime/gateway/protocols/bytes.h"
#include "runtime/gateway/protocols/http.h"
#include "runtime/gateway/protocols/socks.h"

namespace ral::gateway {
namespace {

using enum Tunnel::State;

std::string counted(const std::string& text) {
  return bigEndian(text.size(), 1) + text;
}

Tunnel byHttp(const UpstreamProxy& proxy, const Endpoint& destination, std::string_view replies) {
  const std::string host = hostOf(destination);
  const std::string authority = (host.find(':') == std::string::npos ? host : '[' + host + ']') +
                                ':' + std::to_string(*destination.port);
  std::string request = "CONNECT " + authority + " HTTP/1.1\r\nHost: " + authority + "\r\n";
  if (proxy.user)
    request +=
        "Proxy-Authorization: " + http::basicCredentials(*proxy.user + ':' + proxy.password) +
        "\r\n";
  request += "\r\n";

  const std::optional<http::Head> head = http::parseHead(replies);
  if (!head)
    return {Unfinished, request};
  const std::string status(head->words.size() > 1 ? head->words[1].substr(0, 3) : "");
  if (!status.starts_with('2'))
    return {Declined, request, "the upstream proxy answered " + status};
  return {Open, request, std::string(replies.substr(head->size))};
}

Tunnel bySocks(const UpstreamProxy& proxy, const Endpoint& destination, std::string_view replies) {
  using namespace socks;
  ByteReader reader(replies);
  std::string requests =
      version + counted(proxy.user ? std::string{noLogin, byPassword} : std::string{noLogin});
  const auto halt = [&] {
    return Tunnel{reader.overran() ? Unfinished : Declined, requests,
                  "the upstream proxy declined"};
  };
  const std::string_view choice = reader.take(2);
  if (proxy.user && choice.ends_with(byPassword)) {
    requests += loginVersion + counted(*proxy.user) + counted(proxy.password);
    if (!reader.take(2).ends_with(granted))
      return halt();
  } else if (!choice.ends_with(noLogin)) {
    return halt();
  }

  requests += {version, connectCommand, 0};
  requests += destination.isNamed()
                  ? name + counted(destination.name)
                  : (destination.address.isV4() ? ipv4 : ipv6) + bytesOf(destination.address);
  requests += bigEndian(*destination.port, 2);
  if (!reader.take(2).ends_with(granted))
    return halt();
  reader.take(1);
  takeHost(reader, static_cast<char>(reader.number(1)));
  reader.take(2);
  return reader.overran() ? halt()
                          : Tunnel{Open, requests, std::string(reader.take(reader.left()))};
}

} // namespace

Tunnel negotiate(const UpstreamProxy& proxy, const Endpoint& destination,
                 std::string_view replies) {
  return (proxy.socks ? bySocks : byHttp)(proxy, destination, replies);
}

} // namespace ral::gateway
