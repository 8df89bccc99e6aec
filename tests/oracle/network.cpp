#include "tests/oracle/network.h"

#include <algorithm>

namespace ral::oracle {
namespace {

using Entries = std::vector<HostEntry>;
using Words = std::vector<std::string>;

bool isAddress(const std::string& host) {
  return host.front() >= '0' && host.front() <= '9';
}

bool inRange(std::string range, const std::string& address) {
  if (range.ends_with("/16"))
    return address.starts_with(range.erase(range.size() - std::string("0.0/16").size()));
  if (range.ends_with("/8"))
    return address.starts_with(range.erase(range.size() - std::string("0.0.0/8").size()));
  return range == address;
}

bool names(const HostEntry& entry, const std::string& host, const std::string& port, bool denies) {
  const bool onPort = entry.port.empty() ? denies || port == "443" || port == "80"
                                         : entry.port == "*" || entry.port == port;
  if (!onPort || (host == "publish") != (entry.tag == "publish"))
    return false;
  if (entry.tag == "host")
    return entry.what.starts_with('*') ? host.ends_with(entry.what.substr(1)) : host == entry.what;
  if (entry.tag == "address")
    return inRange(entry.what, host);
  if (entry.tag == "local")
    return host.starts_with("127.");
  return entry.tag == "publish" || !isAddress(host);
}

bool anyNames(const Entries& entries, const std::string& host, const std::string& port,
              bool denies) {
  return std::ranges::any_of(
      entries, [&](const HostEntry& entry) { return names(entry, host, port, denies); });
}

bool layerPermits(const Net& net, const Connection& asked) {
  const auto& [host, port, resolved] = asked;
  if (net.offline || anyNames(net.deny, host, port, true) ||
      (!resolved.empty() && anyNames(net.deny, resolved, port, true)))
    return false;
  if (!net.allow)
    return true;
  if (!anyNames(*net.allow, host, port, false))
    return false;
  if (resolved.empty() || resolved.starts_with("203.") ||
      anyNames(*net.allow, resolved, port, false))
    return true;
  return resolved.starts_with("10.") && std::ranges::any_of(*net.allow, [&](const HostEntry& each) {
           return each.what == asked.host && names(each, asked.host, asked.port, false);
         });
}

std::string listOf(const Entries& entries, bool published) {
  std::string text;
  for (const auto& [tag, what, port] : entries)
    if ((tag == "publish") == published)
      text += (text.empty() ? "" : ", ") + (published ? "" : "`" + tag + " ") + what +
              (what.empty() || port.empty() ? "" : ":") + port;
  return "[" + text + "]";
}

HostEntry drawEntry(std::mt19937& random, bool denies) {
  const auto pick = [&](const Words& words) { return words[random() % words.size()]; };
  const std::string tag = pick(
      {"host", "host", "host", "address", "local", denies ? "host" : pick({"public", "publish"})});
  if (tag == "host")
    return {tag, pick({"x.test", "a.x.test", "*.x.test", "*.a.x.test", "ax.test"}),
            pick({"", "", "*", "22", "443"})};
  if (tag == "address")
    return {tag, pick({"10.0.0.0/8", "10.1.0.0/16", "10.1.2.3", "203.0.0.0/16", "169.254.0.0/16"}),
            pick({denies ? "" : "80", "*", "22", "443"})};
  return {tag, "", tag == "public" ? "" : pick({"22", "443"})};
}

} // namespace

std::string Connection::question() const {
  return host + (host == "publish" ? " " : ":") + port +
         (resolved.empty() ? "" : " at " + resolved);
}

std::string sourceOf(const Net& net) {
  if (net.offline)
    return "return [net: `offline]";
  if (!net.allow)
    return net.deny.empty() ? "return ()" : "return [net: [deny: " + listOf(net.deny, false) + "]]";
  return "return [net: [allow: " + listOf(*net.allow, false) +
         ", deny: " + listOf(net.deny, false) + ", publish: " + listOf(*net.allow, true) + "]]";
}

bool allowsOverOffline(const NetStack& stack) {
  bool offline = stack.base.offline;
  for (const Net& extension : stack.extensions) {
    if (offline && extension.allow && !extension.allow->empty())
      return true;
    offline |= extension.offline;
  }
  return false;
}

bool permits(const NetStack& stack, const Connection& connection) {
  Net ceiling = stack.base;
  for (const Net& extension : stack.extensions) {
    ceiling.offline |= extension.offline;
    ceiling.deny.insert(ceiling.deny.end(), extension.deny.begin(), extension.deny.end());
    if (extension.allow) {
      Entries& allowed = ceiling.allow ? *ceiling.allow : ceiling.allow.emplace();
      allowed.insert(allowed.end(), extension.allow->begin(), extension.allow->end());
    }
  }
  return layerPermits(ceiling, connection) &&
         std::ranges::all_of(stack.restrictions,
                             [&](const Net& net) { return layerPermits(net, connection); });
}

Net drawNet(std::mt19937& random) {
  Net net;
  if (random() % 16 == 0)
    return {.offline = true};
  if (random() % 4 != 0)
    std::generate_n(std::back_inserter(net.allow.emplace()), random() % 7,
                    [&] { return drawEntry(random, false); });
  if (random() % 3 == 0)
    std::generate_n(std::back_inserter(net.deny), 1 + random() % 2,
                    [&] { return drawEntry(random, true); });
  return net;
}

NetStack drawNetStack(std::mt19937& random) {
  NetStack stack{drawNet(random)};
  for (std::vector<Net>* role : {&stack.extensions, &stack.restrictions})
    std::generate_n(std::back_inserter(*role), random() % 3, [&] { return drawNet(random); });
  return stack;
}

std::vector<Connection> everyConnection() {
  std::vector<Connection> all;
  for (const char* port : {"22", "80", "443", "8080"}) {
    for (const char* name : {"x.test", "a.x.test", "b.x.test", "c.a.x.test", "ax.test", "y.test"})
      for (const char* address : {"", "203.0.113.7", "10.1.2.3", "127.0.0.1", "169.254.1.1"})
        all.push_back({name, port, address});
    for (const char* host :
         {"10.1.2.3", "10.1.9.9", "10.9.9.9", "203.0.113.7", "127.0.0.1", "publish"})
      all.push_back({host, port});
  }
  return all;
}

} // namespace ral::oracle
