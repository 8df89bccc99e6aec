// How `net` is read, spelled and explained.

#include "ir/policy/fields/net.h"
#include "ir/policy/network/net_request.h"

#include <algorithm>
#include <set>

namespace ral {
namespace {

using Form = NetRequest::Form;
using Kind = Endpoint::Kind;

constexpr std::array<std::string_view, 3> recordKeys{"allow", "deny", "publish"};
constexpr std::array<std::string_view, 4> entryTags{"host", "address", "local", "public"};
/// By `Endpoint::Kind`.
constexpr std::array<std::string_view, 6> kindTags{"host",    "host",  "public",
                                                   "address", "local", "publish"};
/// Comparing two policies takes time in the square of this.
constexpr std::size_t mostEntries = 4096;

std::string tagOf(const Endpoint& endpoint) {
  return std::string(kindTags[static_cast<std::size_t>(endpoint.kind)]);
}

std::string wildcardObjection(const Endpoint& endpoint) {
  if (endpoint.kind == Kind::Public)
    return "* alone is no host; `public allows every public name";
  if (endpoint.kind == Kind::Beneath && endpoint.name.find('.') == std::string::npos)
    return "*." + endpoint.name + " is a whole top-level domain; name one beneath it";
  return {};
}

std::optional<Endpoint> readPort(const WrittenValue& written, Kind kind) {
  const std::optional<std::string> text = written.text();
  const std::optional<std::uint16_t> port = text ? parsePort(*text) : std::nullopt;
  if (text && !port)
    written.reject("this is no port", "a port is a number from 1 to 65535");
  return port ? std::optional(Endpoint{.kind = kind, .port = port}) : std::nullopt;
}

std::string helpWithHost(std::string_view text) {
  if (text.find('/') != std::string_view::npos)
    return "give the host alone, with no scheme and no path";
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte > 127; }))
    return "write an international name in its xn-- form";
  return "write NAME or *.NAME, in letters, digits, '-', '_' and dots, and perhaps :PORT or :*";
}

std::optional<Endpoint> readDestination(const WrittenValue& written, bool named, bool excluded) {
  const std::optional<std::string> text = written.text();
  if (!text)
    return std::nullopt;
  std::optional<Endpoint> endpoint = Endpoint::parse(*text);
  if (endpoint && excluded && !endpoint->port)
    endpoint->port = Endpoint::anyPort;
  if (!endpoint && named)
    written.reject("this is no host's name", helpWithHost(*text));
  else if (!endpoint)
    written.reject("this is no address", "write 10.1.0.0/16:5432, or '[2001:db8::1]:443'");
  else if (endpoint->isNamed() != named)
    written.reject(named ? "this is an address, not a name" : "this is a name, not an address",
                   named ? "write `address" : "write `host");
  else if (const std::string objection = NetField::objectionTo(*endpoint); !objection.empty())
    written.reject(objection, {});
  else
    return endpoint;
  return std::nullopt;
}

std::optional<Endpoint> readEntry(const WrittenValue& written, bool excluded) {
  if (written.isTag("public")) {
    written.tag(entryTags);
    if (excluded)
      written.reject("`public cannot be excluded", "list under 'allow' what may be reached");
    return Endpoint{.kind = Kind::Public};
  }
  std::optional<Endpoint> endpoint;
  written.tagged(entryTags, [&](std::string_view tag, const WrittenValue& payload) {
    endpoint = tag == "local" ? readPort(payload, Kind::Local)
                              : readDestination(payload, tag == "host", excluded);
  });
  return endpoint;
}

Citation citationOf(const NetEntry& entry, bool excluded) {
  const std::string spelling = NetField::spellEntry(entry.endpoint, excluded);
  return {entry.endpoint.kind == Kind::Publish ? "publish " + spelling : spelling, entry.origin};
}

std::string spellList(std::string_view key, const std::set<std::string>& entries) {
  const std::string opening = entries.size() > 1 ? "\n      " : "";
  std::string text = "    " + std::string(key) + ": [";
  for (const std::string& entry : entries)
    text += opening + entry + (opening.empty() ? "" : ",");
  return text + (opening.empty() ? "],\n" : "\n    ],\n");
}

std::string remedyFor(const Endpoint& request) {
  const Endpoint entry = NetField::entryFor(request);
  return (entry.kind == Kind::Publish ? "net: [publish: [" : "net: [allow: [") +
         NetField::spellEntry(entry) + "]]";
}

} // namespace

std::string NetField::objectionTo(const Endpoint& endpoint) {
  if (endpoint.kind == Kind::Host && endpoint.name == "localhost")
    return "localhost is the sandbox's own; `local PORT reaches a port of the host's";
  if (endpoint.kind == Kind::Address && !endpoint.port)
    return "an address needs :PORT or :*, with IPv6 in brackets before it";
  return wildcardObjection(endpoint);
}

std::string NetField::spellEntry(Endpoint endpoint, bool excluded) {
  if (excluded && endpoint.port == Endpoint::anyPort)
    endpoint.port.reset();
  if (endpoint.kind == Kind::Public)
    return "`public";
  std::string text = endpoint.text();
  if (endpoint.kind == Kind::Publish)
    return text;
  const bool bare = !text.starts_with('[') && text != "let" && text != "return";
  return "`" + tagOf(endpoint) + " " + (bare ? text : "'" + text + "'");
}

NetField NetField::parse(const WrittenValue& written) {
  const WrittenValue::Shape shape = written.shape();
  if (shape != WrittenValue::Shape::Record && shape != WrittenValue::Shape::List) {
    written.withholdingTag("offline");
    return NetField(written.origin());
  }
  written.notInRal("leave it out, or write net: `offline", "record for 'net'");
  NetField field;
  NetList list{written.origin()};
  bool lists = false;
  bool excludes = false;
  written.record(recordKeys, "[allow: [`host example.com]]",
                 [&](std::string_view part, const WrittenValue& entries) {
                   const bool excluded = part == "deny";
                   (excluded ? excludes : lists) = true;
                   entries.list([&](const WrittenValue& entry) {
                     if (auto endpoint = part == "publish" ? readPort(entry, Kind::Publish)
                                                           : readEntry(entry, excluded))
                       (excluded ? field.exclusions : list.entries)
                           .push_back({std::move(*endpoint), entry.origin()});
                   });
                 });
  if (list.entries.size() + field.exclusions.size() > mostEntries)
    written.reject("net has more than " + std::to_string(mostEntries) + " entries",
                   "a wildcard or a range can stand for many");
  if (lists || !excludes)
    field.lists.push_back(std::move(list));
  return field;
}

Reasons NetField::reasons(std::string_view argument) const {
  if (offline)
    return {.exclusion = entries().front()};
  const std::optional<NetRequest> request = NetRequest::parse(argument);
  if (!request && !lists.empty())
    return {.unlistedAt = lists.front().origin};
  if (!request)
    return exclusions.empty() ? Reasons{} : Reasons{.exclusion = citationOf(exclusions[0], true)};

  const Endpoint& asked = request->endpoint;
  const bool resolved = request->form == Form::Resolved;
  const Endpoint dialled = resolved ? Endpoint::at(request->resolved, *asked.port) : asked;
  Reasons found;
  for (const Endpoint* endpoint : {&dialled, &asked})
    if (const NetEntry* entry = exclusionOf(*endpoint))
      found.exclusion = citationOf(*entry, true);
  for (const NetList& list : lists) {
    const NetEntry* entry = allowanceOf(list, asked);
    NetField alone;
    alone.lists = {list};
    if (!alone.permits(argument)) {
      found.unlistedAt = list.origin;
      found.remedy = remedyFor(entry != nullptr ? dialled : asked);
    } else if (entry != nullptr) {
      found.allowance = citationOf(*entry, false);
    }
  }
  return found;
}

std::string NetField::describe(std::string_view argument) {
  const std::optional<NetRequest> request = NetRequest::parse(argument);
  if (!request)
    return "use the network";
  if (request->form == Form::Via)
    return "connect to an allowed name at " + request->endpoint.text();
  return (request->endpoint.kind == Kind::Publish ? "" : "connect to ") + request->text();
}

std::string NetField::spell() const {
  if (offline || isOpen())
    return offline ? "`offline" : "";
  std::set<std::string> allowed;
  std::set<std::string> published;
  std::set<std::string> excluded;
  for (const NetList& list : lists)
    for (const NetEntry& entry : list.entries)
      (entry.endpoint.kind == Kind::Publish ? published : allowed)
          .insert(spellEntry(entry.endpoint));
  for (const NetEntry& entry : exclusions)
    excluded.insert(spellEntry(entry.endpoint, true));
  return "[\n" + (lists.empty() ? "" : spellList("allow", allowed)) +
         (excluded.empty() ? "" : spellList("deny", excluded)) +
         (published.empty() ? "" : spellList("publish", published)) + "  ]";
}

std::vector<Citation> NetField::entries() const {
  std::vector<Citation> citations;
  if (offline)
    citations.push_back({"net: `offline", *offline});
  for (const NetList& list : lists) {
    if (list.entries.empty())
      citations.push_back({"net: []", list.origin});
    for (const NetEntry& entry : list.entries)
      citations.push_back(citationOf(entry, false));
  }
  for (const NetEntry& entry : exclusions)
    citations.push_back({"deny " + spellEntry(entry.endpoint, true), entry.origin});
  return citations;
}

std::vector<ListedLine> NetField::listing() const {
  std::vector<ListedLine> lines;
  const auto add = [&](const std::string& verb, const std::vector<NetEntry>& listed) {
    std::set<Endpoint> sorted;
    for (const NetEntry& entry : listed)
      sorted.insert(entry.endpoint);
    for (const Endpoint& endpoint : sorted)
      lines.push_back({verb + tagOf(endpoint), endpoint.text()});
  };
  if (offline)
    lines.push_back({"withholds", "net"});
  for (const NetList& list : lists) {
    lines.push_back({"lists", "net"});
    add("net-", list.entries);
  }
  add("deny-net-", exclusions);
  return lines;
}

bool NetField::readListed(const ListedLine& line, Origin origin) {
  if (line.value == key && line.keyword == "withholds") {
    offline = origin;
    return true;
  }
  if (line.value == key && line.keyword == "lists") {
    lists.push_back({origin});
    return true;
  }
  const bool excluded = line.keyword.starts_with("deny-");
  const std::string keyword = line.keyword.substr(excluded ? 5 : 0);
  std::optional<Endpoint> endpoint = Endpoint::parse(line.value);
  if (const std::optional<std::uint16_t> port = parsePort(line.value))
    endpoint = {.kind = keyword == "net-local" ? Kind::Local : Kind::Publish, .port = port};
  if (!endpoint || keyword != "net-" + tagOf(*endpoint) || (!excluded && lists.empty()))
    return false;
  (excluded ? exclusions : lists.back().entries).push_back({std::move(*endpoint), origin});
  return true;
}

} // namespace ral
