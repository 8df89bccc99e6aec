#include "ir/policy/network/endpoint.h"

#include <algorithm>
#include <charconv>

namespace ral {
namespace {

using Kind = Endpoint::Kind;
constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::size_t longestName = 253;
constexpr std::size_t longestLabel = 63;

std::optional<unsigned> decimal(std::string_view text, unsigned most) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number > most)
    return std::nullopt;
  return number;
}

bool isNumber(std::string_view label) {
  return label.starts_with("0x") ? label.find_first_not_of("0123456789abcdef", 2) == nowhere
                                 : label.find_first_not_of("0123456789") == nowhere;
}

std::optional<Endpoint> parseRange(std::string_view text) {
  const auto unbracket = [](std::string_view& part) {
    if (part.starts_with('[') && part.ends_with(']'))
      part = part.substr(1, part.size() - 2);
  };
  unbracket(text);
  const std::size_t slash = text.find('/');
  std::string_view first = text.substr(0, slash);
  unbracket(first);
  const std::optional<IpAddress> address = IpAddress::parse(first);
  const unsigned skipped = first.find(':') == nowhere ? IpAddress::bitsBeforeV4 : 0;
  const unsigned most = IpAddress::bits - skipped;
  const std::optional<unsigned> bits =
      slash == nowhere ? most : decimal(text.substr(slash + 1), most);
  if (!address || !bits)
    return std::nullopt;
  return Endpoint{.kind = Kind::Address,
                  .address = address->prefix(skipped + *bits),
                  .bits = static_cast<std::uint8_t>(skipped + *bits)};
}

std::optional<Endpoint> parseHost(std::string_view text) {
  if (text == "*")
    return Endpoint{.kind = Kind::Public};
  const bool wildcard = text.starts_with("*.");
  if (std::optional<std::string> name = normalHostName(text.substr(wildcard ? 2 : 0)))
    return Endpoint{.kind = wildcard ? Kind::Beneath : Kind::Host, .name = std::move(*name)};
  return parseRange(text);
}

} // namespace

std::optional<std::string> normalHostName(std::string_view text) {
  if (text.ends_with('.'))
    text.remove_suffix(1);
  if (text.size() > longestName)
    return std::nullopt;
  std::string name(text);
  std::size_t label = 0;
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z')
      letter = static_cast<char>(letter - 'A' + 'a');
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
                       letter == '-' || letter == '_';
    if (plain ? label == longestLabel : letter != '.' || label == 0)
      return std::nullopt;
    label = plain ? label + 1 : 0;
  }
  if (isNumber(std::string_view(name).substr(name.size() - label)))
    return std::nullopt;
  return name;
}

std::optional<std::uint16_t> parsePort(std::string_view text) {
  const unsigned number = decimal(text, 65535).value_or(0);
  return number == 0 ? std::nullopt : std::optional(static_cast<std::uint16_t>(number));
}

std::optional<Endpoint> Endpoint::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::string_view host = text.substr(0, colon);
  const bool bareV6 = host.find(':') != nowhere && host.find_first_of("]/") == nowhere;
  if (colon == nowhere || bareV6)
    return parseHost(text);
  std::optional<Endpoint> endpoint = parseHost(host);
  const std::string_view port = text.substr(colon + 1);
  if (endpoint)
    endpoint->port = port == "*" ? anyPort : parsePort(port);
  return endpoint && endpoint->port ? endpoint : std::nullopt;
}

bool Endpoint::coversHost(const Endpoint& request) const {
  switch (kind) {
  case Kind::Host:
    return request.kind == Kind::Host && request.name == name;
  case Kind::Beneath:
    if (!request.isNamed() || !request.name.ends_with(name))
      return false;
    return request.name.size() == name.size()
               ? request.kind == Kind::Beneath
               : request.name[request.name.size() - name.size() - 1] == '.';
  case Kind::Public:
    return request.isNamed();
  case Kind::Address:
    return request.kind == Kind::Address && request.bits >= bits &&
           request.address.prefix(bits) == address && request.address.isV4() == address.isV4();
  case Kind::Local:
    return request.kind == Kind::Address && !request.address.wrapped() &&
           classify(request.address) == AddressClass::Loopback;
  case Kind::Publish:
    return request.kind == Kind::Publish;
  }
  return false;
}

bool Endpoint::coversPort(std::uint16_t asked) const {
  return port ? *port == anyPort || *port == asked : asked == webPorts[0] || asked == webPorts[1];
}

std::string Endpoint::text() const {
  std::string digits = port == anyPort ? "*" : std::to_string(port.value_or(0));
  if (kind > Kind::Address)
    return digits;
  std::string host = kind == Kind::Public ? "*" : (kind == Kind::Beneath ? "*." : "") + name;
  if (kind == Kind::Address) {
    const bool v4 = address.isV4();
    host = v4 ? address.text() : "[" + address.text() + "]";
    if (bits != IpAddress::bits)
      host += "/" + std::to_string(bits - (v4 ? IpAddress::bitsBeforeV4 : 0));
  }
  return port ? host + ":" + digits : host;
}

} // namespace ral
