#include "runtime/gateway/linux/name_server.h"

namespace ral::gateway {
namespace {

using dns::Status;

constexpr std::size_t mostWaiting = 4096;
constexpr int queriesInOneTurn = 256;

} // namespace

NameServer::NameServer(Gateway& gateway, StandIns& standIns, Descriptor socket)
    : Task(gateway.loop), gateway_(gateway), standIns_(standIns),
      socket_(*this, std::move(socket)) {}

/// A client tries `example.com.corp.test` as well as the name that it was given, which is the stem.
std::optional<std::string> NameServer::stemOf(const std::string& name) const {
  for (const std::string& suffix : gateway_.resolver.searchSuffixes())
    if (name.ends_with(suffix) && name.find('.') < name.size() - suffix.size())
      return name.substr(0, name.size() - suffix.size());
  return std::nullopt;
}

/// One row for each name that a client was given, in whichever order it makes its attempts.
void NameServer::tallyRefusal(const std::string& name, std::uint16_t type) {
  Tally& tally = gateway_.tally;
  const std::optional<std::string> stem = stemOf(name);
  if (name.ends_with(".in-addr.arpa") || name.ends_with(".ip6.arpa") ||
      (type == dns::ipv6Record && tally.hasRefusedLookup(name)) ||
      (stem && (tally.hasRefusedLookup(*stem) || gateway_.rules.mayResolve(*stem))))
    return;
  tally.refuse(name, 0);
  for (const std::string& suffix : gateway_.resolver.searchSuffixes())
    if (stemOf(name + suffix))
      tally.forgetLookup(name + suffix);
}

/// Only the proxy can tell whether such a name exists.
bool NameServer::isForProxy(const std::string& name) const {
  return !stemOf(name) &&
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
    if (normal)
      tallyRefusal(name, question.query.type);
    else if (question.query.type != dns::ipv6Record)
      gateway_.tally.refuse(name, 0, "it is not a host's name");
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
