#include "runtime/gateway/tally.h"

#include "runtime/gateway/outward/upstream.h"

namespace ral::gateway {
namespace {

constexpr std::size_t mostRows = 4096, longestHost = 255;

} // namespace

HostTraffic& Tally::rowIn(Rows& rows, Rows::key_type key) {
  if (rows.size() >= mostRows && !rows.contains(key))
    key = {"(other hosts)", 0, "too many hosts to list"};
  HostTraffic& row = rows[key];
  std::tie(row.host, row.port, row.why) = std::move(key);
  return row;
}

HostTraffic& Tally::reach(const Endpoint& destination) {
  HostTraffic& row = rowIn(reached_, {hostOf(destination), *destination.port, ""});
  ++row.connections;
  return row;
}

void Tally::refuse(const std::string& host, std::uint16_t port, const std::string& why) {
  ++rowIn(refused_, {host.substr(0, longestHost), port, why}).refused;
}

std::vector<HostTraffic> Tally::rows() const {
  std::vector<HostTraffic> all;
  for (const Rows* rows : {&reached_, &refused_})
    for (const auto& entry : *rows)
      all.push_back(entry.second);
  return all;
}

} // namespace ral::gateway
