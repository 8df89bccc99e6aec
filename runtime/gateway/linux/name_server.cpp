#include "runtime/gateway/linux/name_server.h"

#include "runtime/gateway/outward/settings_file.h"

#include <algorithm>

namespace ral::gateway {
namespace {

using dns::Status;

constexpr std::size_t mostWaiting = 4096;
constexpr int queriesInOneTurn = 256;

} // namespace

NameServer::NameServer(Gateway& gateway, StandIns& standIns, Descriptor socket)
    : Task(gateway.loop), gateway_(gateway), standIns_(standIns),
      socket_(*this, std::move(socket)) {
  for (const std::vector<std::string>& words : wordsOfSettings("/etc/resolv.conf"))
    if (words.front() == "search" || words.front() == "domain")
      for (const std::string& word : std::span(words).subspan(1))
        if (const std::optional<std::string> suffix = normalHostName(word))
          searchSuffixes_.push_back('.' + *suffix);
}

/// A client tries `example.com.corp.test` as well as the name that it was given.
bool NameServer::isSearchAttempt(std::string_view name) const {
  return std::ranges::any_of(searchSuffixes_, [&](const std::string& suffix) {
    return name.ends_with(suffix) && name.find('.') < name.size() - suffix.size();
  });
}

/// Only the proxy can tell whether such a name exists.
bool NameServer::isForProxy(const std::string& name) const {
  return !isSearchAttempt(name) &&
         gateway_.proxies.proxyFor(Endpoint::host(name, Endpoint::webPorts[0])) != nullptr;
}

void NameServer::answer(const Question& question, Status status) {
  const bool hasRecord = status == Status::Found && question.query.type == dns::addressRecord;
  const std::string record = hasRecord ? bytesOf(standIns_.addressOf(question.query.name)) : "";
  socket_.reply(question.packet, dns::answer(question.query, status, record));
}

void NameServer::hear(Question question) {
  std::string& name = question.query.name;
  const std::optional<std::string> normal = normalHostName(name);
  name = normal.value_or(name);
  const bool wantsAddress = question.query.type == dns::addressRecord;
  if (!normal || !gateway_.rules.mayResolve(name)) {
    // Clients ask for both kinds of address, and that is one attempt.
    if (question.query.type != dns::ipv6Record && !name.ends_with(".arpa") &&
        !isSearchAttempt(name))
      gateway_.tally.refuse(name, 0, normal ? "" : "it is not a host's name");
    answer(question, Status::NoSuchName);
  } else if ((!wantsAddress && question.query.type != dns::ipv6Record) || isForProxy(name)) {
    answer(question, Status::Found);
  } else if (waiting_.size() < mostWaiting) {
    question.lookup = gateway_.resolver.lookUp(name, id());
    waiting_.push_back(std::move(question));
  } else {
    answer(question, Status::Failed);
  }
}

Task::Progress NameServer::step() {
  for (int heard = 1; std::optional<Packet> packet = socket_.receive(); ++heard) {
    if (std::optional<dns::Query> query = dns::parseQuery(packet->payload))
      hear({std::move(*packet), std::move(*query)});
    if (heard == queriesInOneTurn) {
      yield();
      break;
    }
  }
  waiting_.remove_if([&](const Question& question) {
    const Lookup& lookup = *question.lookup;
    if (!lookup.done)
      return false;
    const Status failure = lookup.absent ? Status::NoSuchName : Status::Failed;
    answer(question, lookup.addresses.empty() ? failure : Status::Found);
    return true;
  });
  return Progress::Waiting;
}

} // namespace ral::gateway
