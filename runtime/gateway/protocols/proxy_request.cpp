#include "runtime/gateway/protocols/proxy_request.h"

#include "runtime/gateway/protocols/http.h"
#include "runtime/gateway/protocols/socks.h"

#include <arpa/inet.h>
#include <sys/socket.h>

namespace ral::gateway {
namespace {

using enum ProxyRequest::State;
using enum ProxyRequest::Form;

std::string socksReply(char code) {
  return {socks::version, code, 0, socks::ipv4, 0, 0, 0, 0, 0, 0};
}

/// Takes as long for a near miss as for a wide one.
bool isSecret(std::string_view offered, std::string_view secret) {
  unsigned difference = offered.size() ^ secret.size();
  for (std::size_t at = 0; at < std::min(offered.size(), secret.size()); ++at)
    difference |= static_cast<unsigned char>(offered[at] ^ secret[at]);
  return difference == 0;
}

std::string httpError(std::string_view status) {
  return "HTTP/1.1 " + std::string(status) + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
}

ProxyRequest readSocks(std::string_view bytes, std::string_view token) {
  ByteReader reader(bytes.substr(1));
  const std::string_view methods = reader.counted(1);
  if (reader.overran())
    return {};
  if (methods.find(socks::byPassword) == std::string_view::npos)
    return {Rejected, Socks, {socks::version, socks::noMethod}};
  std::string replies{socks::version, socks::byPassword};

  reader.take(1);
  reader.counted(1); // The user.
  const bool known = isSecret(reader.counted(1), token);
  if (reader.overran())
    return {Unfinished, Socks, replies};
  replies += {socks::loginVersion, known ? '\0' : '\1'};
  if (!known)
    return {Rejected, Socks, replies};

  reader.take(1);
  const auto command = static_cast<char>(reader.number(1));
  reader.take(1);
  const auto type = static_cast<char>(reader.number(1));
  std::string host(socks::takeHost(reader, type));
  const auto port = static_cast<std::uint16_t>(reader.number(2));
  if (reader.overran())
    return {Unfinished, Socks, replies};
  if (command != socks::connectCommand ||
      (type != socks::name && type != socks::ipv4 && type != socks::ipv6))
    return {Rejected, Socks, replies + socksReply(socks::unsupported)};
  if (char text[INET6_ADDRSTRLEN]; type != socks::name)
    host = inet_ntop(type == socks::ipv6 ? AF_INET6 : AF_INET, host.data(), text, sizeof text);
  return {Complete, Socks, replies, host, port, std::string(reader.take(reader.left()))};
}

/// The connection is closed after it, since the client's next request may be for another host.
std::string asServerTakesIt(const http::Head& head, const http::Url& url) {
  std::string request = std::string(head.words[0]) + (url.rest.starts_with('/') ? " " : " /") +
                        std::string(url.rest) + ' ' + std::string(head.words[2]) + "\r\n";
  for (const std::string_view line : head.lines)
    if (!http::isField(line, "proxy-authorization") && !http::isField(line, "proxy-connection") &&
        !http::isField(line, "connection"))
      request += std::string(line) + "\r\n";
  return request + "Connection: close\r\n\r\n";
}

ProxyRequest readHttp(std::string_view bytes, std::string_view token) {
  const std::optional<http::Head> head = http::parseHead(bytes);
  if (!head)
    return {};
  const std::vector<std::string_view> offered = head->values("proxy-authorization");
  if (offered.size() != 1 ||
      !isSecret(offered[0],
                http::basicCredentials(std::string(proxyUser) + ':' + std::string(token))))
    return {Rejected, Connect,
            httpError(
                "407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm=\"ralrun\"")};
  const std::string rest(bytes.substr(head->size));
  if (head->isPlain() && head->words[0] == "CONNECT") {
    if (const http::Authority wanted = http::parseAuthority(head->words[1]); wanted.port)
      return {Complete, Connect, {}, wanted.host, *wanted.port, rest};
  } else if (const auto url = head->isPlain() ? http::parseUrl(head->words[1]) : std::nullopt;
             url && url->scheme == "http") {
    const http::Authority wanted = http::parseAuthority(url->authority);
    return {Complete,
            PlainHttp,
            {},
            wanted.host,
            wanted.port.value_or(80),
            asServerTakesIt(*head, *url) + rest};
  }
  return {Rejected, Connect, httpError("400 Bad Request")};
}

} // namespace

ProxyRequest readProxyRequest(std::string_view bytes, std::string_view token) {
  ProxyRequest request =
      bytes.starts_with(socks::version) ? readSocks(bytes, token) : readHttp(bytes, token);
  if (request.state == Unfinished && bytes.size() >= longestOpening)
    request.state = Rejected;
  return request;
}

std::string lastReply(ProxyRequest::Form form, Outcome outcome) {
  if (outcome == Outcome::Refused)
    return form == Socks ? socksReply(socks::notAllowed) : httpError("403 Refused by the sandbox");
  if (outcome == Outcome::Unreachable)
    return form == Socks ? socksReply(socks::unreachable) : httpError("502 Bad Gateway");
  if (form == Socks)
    return socksReply(socks::granted);
  return form == Connect ? "HTTP/1.1 200 Connection established\r\n\r\n" : "";
}

} // namespace ral::gateway
