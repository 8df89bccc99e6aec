#include "ir/policy/network/net_request.h"

#include "ir/base/text.h"

namespace ral {
namespace {

using Kind = Endpoint::Kind;

std::optional<Endpoint> destination(std::string_view text) {
  std::optional<Endpoint> endpoint = Endpoint::parse(text);
  if (!endpoint)
    return std::nullopt;
  const std::uint16_t port = endpoint->port.value_or(Endpoint::webPorts[0]);
  endpoint->port = port;
  const bool local = endpoint->kind == Kind::Host && endpoint->name == "localhost";
  return local ? Endpoint::loopback(port) : endpoint;
}

} // namespace

std::optional<NetRequest> NetRequest::parse(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ' ');
  if (words.size() == 2 && words[0] == "publish") {
    if (const std::optional<std::uint16_t> port = parsePort(words[1]))
      return NetRequest{.endpoint = {.kind = Kind::Publish, .port = port}};
  } else if (words.size() == 2 && words[0] == "via") {
    if (const std::optional<Endpoint> to = destination(words[1]); to && !to->isNamed())
      return NetRequest{Form::Via, *to};
  } else if (words.size() == 3 && words[1] == "at") {
    const std::optional<IpAddress> address = IpAddress::parse(words[2]);
    if (const std::optional<Endpoint> to = destination(words[0]); to && to->isNamed() && address)
      return NetRequest{Form::Resolved, *to, *address};
  } else if (words.size() == 1) {
    if (const std::optional<Endpoint> to = destination(words[0]))
      return NetRequest{Form::Direct, *to};
  }
  return std::nullopt;
}

std::string NetRequest::text() const {
  if (form == Form::Resolved)
    return endpoint.text() + " at " + resolved.text();
  if (form == Form::Via)
    return "via " + endpoint.text();
  return (endpoint.kind == Kind::Publish ? "publish " : "") + endpoint.text();
}

} // namespace ral
