#include "ir/policy/fields/net.h"

#include "ir/policy/network/net_request.h"

#include <algorithm>
#include <set>

namespace ral {
namespace {

using Form = NetRequest::Form;
using Kind = Endpoint::Kind;

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// The ports that `rules` treat apart for `subject`, and `anyPort` if some entry takes them all.
std::set<std::uint16_t> notablePorts(const NetRules& rules, const Endpoint& subject) {
  std::set<std::uint16_t> ports;
  rules.forEachEntry([&](const NetEntry& entry) {
    if (entry.endpoint.coversHost(subject) && entry.endpoint.port)
      ports.insert(*entry.endpoint.port);
    else if (entry.endpoint.coversHost(subject))
      ports.insert(Endpoint::webPorts.begin(), Endpoint::webPorts.end());
  });
  return ports;
}

} // namespace

void NetField::extend(const NetField& fragment) {
  meet(fragment);
  for (; lists.size() > 1; lists.pop_back())
    append(lists.front().entries, lists.back().entries);
}

void NetField::meet(const NetField& next) {
  offline = offline ? offline : next.offline;
  append(lists, next.lists);
  append(exclusions, next.exclusions);
}

bool NetField::permits(std::string_view argument) const {
  if (argument.empty())
    return isOpen();
  const std::optional<NetRequest> request = NetRequest::parse(argument);
  if (!request || offline)
    return false;
  const Endpoint& asked = request->endpoint;
  if (request->form == Form::Direct)
    return allows(asked);
  if (request->form == Form::Via)
    return exclusionOf(asked) == nullptr && std::ranges::all_of(lists, [](const NetList& list) {
             return std::ranges::any_of(list.entries, &Endpoint::isNamed, &NetEntry::endpoint);
           });
  // Which addresses need an entry of their own is for the layers with a list to say.
  return lists.empty() ? allows(asked) && allows(Endpoint::at(request->resolved, *asked.port))
                       : mayDial(asked, request->resolved, {});
}

bool NetField::isArgument(std::string_view argument) {
  return argument.empty() || NetRequest::parse(argument);
}

std::vector<std::string> NetField::examples() const {
  std::set<Endpoint> subjects;
  std::vector<const Endpoint*> wildcards;
  forEachEntry([&](const NetEntry& entry) {
    Endpoint subject = entry.endpoint.kind == Kind::Local ? Endpoint::loopback(0) : entry.endpoint;
    subject.port.reset();
    subjects.insert(std::move(subject));
    if (entry.endpoint.kind == Kind::Beneath || entry.endpoint.kind == Kind::Public)
      wildcards.push_back(&entry.endpoint);
  });

  std::vector<std::string> texts;
  if (!exclusions.empty())
    texts.emplace_back("*:*");
  for (Endpoint subject : subjects) {
    // Naming a host that a wildcard already covers lets it have a private address.
    const bool singledOut =
        subject.kind == Kind::Host && std::ranges::any_of(wildcards, [&](const Endpoint* wildcard) {
          return wildcard->coversHost(subject);
        });
    for (const std::uint16_t port : notablePorts(*this, subject)) {
      subject.port = port;
      texts.push_back(NetRequest{Form::Direct, subject}.text());
      if (singledOut && exclusionOf(subject) == nullptr)
        texts.push_back(NetRequest{Form::Resolved, subject, IpAddress::v4(0x0a000001)}.text());
      if (subject.kind == Kind::Address && exclusionOf(subject) != nullptr)
        texts.push_back(NetRequest{Form::Via, subject}.text());
    }
  }
  return texts;
}

NetField NetField::allowing(Endpoint endpoint) {
  NetField field;
  field.lists = {{.entries = {{std::move(endpoint)}}}};
  return field;
}

Endpoint NetField::entryFor(Endpoint request) {
  if (Endpoint{.kind = Kind::Local}.coversHost(request))
    return {.kind = Kind::Local, .port = request.port};
  if (request.isNamed() && Endpoint().coversPort(request.port.value_or(Endpoint::anyPort)))
    request.port.reset();
  return request;
}

} // namespace ral
