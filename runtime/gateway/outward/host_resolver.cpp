#include "runtime/gateway/outward/host_resolver.h"

#include "ir/base/text.h"
#include "runtime/gateway/events/sockets.h"
#include "runtime/gateway/outward/settings_file.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <span>
#include <thread>
#include <unistd.h>

namespace ral::gateway {
namespace {

constexpr std::size_t mostThreads = 32, mostQueued = 4096, mostKnown = 4096, mostWaiters = 16384;
constexpr std::size_t mostAddresses = 16;
constexpr std::chrono::seconds lifeOfAnswer(30), lifeOfFailure(1);

void addAddress(std::vector<IpAddress>& addresses, const sockaddr* native) {
  if (native && (native->sa_family == AF_INET || native->sa_family == AF_INET6))
    addresses.push_back(SocketAddress(native).address());
}

void resolve(const std::string& name, Lookup& lookup) {
  ifaddrs* interfaces = nullptr;
  if (getifaddrs(&interfaces) != 0) // Then no answer could be vetted.
    return;
  for (const ifaddrs* entry = interfaces; entry; entry = entry->ifa_next)
    addAddress(lookup.hostsOwn, entry->ifa_addr);
  freeifaddrs(interfaces);

  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, &hints, &found); error != 0) {
    lookup.absent = error != EAI_AGAIN && error != EAI_SYSTEM && error != EAI_MEMORY;
    return;
  }
  for (const addrinfo* entry = found; entry && lookup.addresses.size() < mostAddresses;
       entry = entry->ai_next)
    addAddress(lookup.addresses, entry->ai_addr);
  freeaddrinfo(found);
}

/// Those of every source that the C library may go by.
std::vector<std::string> readSearchSuffixes() {
  std::vector<std::string> suffixes;
  const auto add = [&](std::string_view domain) {
    if (const std::optional<std::string> normal = normalHostName(domain))
      suffixes.push_back('.' + *normal);
  };
  for (const std::vector<std::string>& words : wordsOfSettings("/etc/resolv.conf"))
    if (words.front() == "search" || words.front() == "domain")
      std::ranges::for_each(std::span(words).subspan(1), add);
  if (const char* domains = std::getenv("LOCALDOMAIN"))
    std::ranges::for_each(split(domains, ' '), add);
  if (char own[256] = {}; gethostname(own, sizeof own - 1) == 0)
    if (const char* dot = std::strchr(own, '.'))
      add(dot + 1);
  return suffixes;
}

} // namespace

HostResolver::HostResolver(Loop& loop, const NetRules& rules)
    : Task(loop), rules_(rules), searchSuffixes_(readSearchSuffixes()) {
  int ends[2];
  check(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), "make a socket pair");
  bellPull_ = std::make_shared<Descriptor>(ends[1]);
  check(fcntl(ends[0], F_SETFL, O_NONBLOCK), "make a socket pair");
  bell_ = Socket(*this, Descriptor(ends[0]));
  check(bell_.fd(), "watch the resolver");

  for (const std::vector<std::string>& words : wordsOfSettings("/etc/hosts"))
    if (const std::optional<IpAddress> address = IpAddress::parse(words.front()))
      for (const std::string& word : std::span(words).subspan(1))
        if (const std::optional<std::string> name = normalHostName(word)) {
          listed_.emplace(*address, *name);
          listedNames_.insert(*name);
        }
}

std::vector<std::string> HostResolver::listedNamesOf(const IpAddress& address) const {
  std::vector<std::string> names;
  for (auto [entry, end] = listed_.equal_range(address); entry != end; ++entry)
    names.push_back(entry->second);
  return names;
}

std::shared_ptr<const Lookup> HostResolver::lookUp(const std::string& name, TaskId waiter) {
  if (const auto found = known_.find(name);
      found != known_.end() && Clock::now() < found->second.expiry)
    return found->second.lookup;
  if (queued_.size() < mostQueued) {
    Entry& entry = running_.contains(name) ? running_[name] : queued_[name];
    if (entry.waiters.size() < mostWaiters) {
      if (entry.waiters.empty() || entry.waiters.back() != waiter)
        entry.waiters.push_back(waiter);
      yield();
      return entry.lookup;
    }
  }
  const auto failure = std::make_shared<Lookup>();
  failure->done = true;
  return failure;
}

/// Only for a single label, and only if that cannot lead to a name that is excluded.
bool HostResolver::maySearchFor(const std::string& name) const {
  return name.find('.') == std::string::npos &&
         std::ranges::none_of(searchSuffixes_, [&](const std::string& suffix) {
           const Endpoint longer = Endpoint::host(name + suffix, Endpoint::anyPort);
           return std::ranges::any_of(rules_.exclusions, [&](const NetEntry& entry) {
             return entry.endpoint.coversHost(longer);
           });
         });
}

void HostResolver::begin(const std::string& name, const std::shared_ptr<Lookup>& lookup) const {
  // The final dot keeps the resolver from trying longer names, which no rule allowed.
  const bool whole = !maySearchFor(name) && !listedNames_.contains(name);
  const auto finish = [lookup, bell = bellPull_] {
    lookup->done = true;
    writeAll(bell->get(), "!");
  };
  try {
    std::thread([lookup, finish, asked = whole ? name + '.' : name] {
      resolve(asked, *lookup);
      finish();
    }).detach();
  } catch (const std::system_error&) {
    finish();
  }
}

Task::Progress HostResolver::step() {
  std::string rings;
  bell_.receive(rings, std::string::npos);
  for (auto next = running_.begin(); next != running_.end();) {
    const auto current = next++;
    Entry& entry = current->second;
    if (!entry.lookup->done)
      continue;
    for (const TaskId waiter : entry.waiters)
      loop().wake(waiter);
    if (known_.size() >= mostKnown)
      known_.clear();
    const bool answered = !entry.lookup->addresses.empty();
    known_[current->first] = {
        entry.lookup, {}, Clock::now() + (answered ? lifeOfAnswer : lifeOfFailure)};
    running_.erase(current);
  }
  while (!queued_.empty() && running_.size() < mostThreads) {
    const auto started = running_.insert(queued_.extract(queued_.begin())).position;
    begin(started->first, started->second.lookup);
  }
  return Progress::Waiting;
}

} // namespace ral::gateway
