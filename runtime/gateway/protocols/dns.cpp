#include "runtime/gateway/protocols/dns.h"

#include "runtime/gateway/protocols/bytes.h"

#include <algorithm>

namespace ral::gateway::dns {
namespace {

constexpr std::size_t headerSize = 12, longestLabel = 63, longestName = 253;
constexpr std::uint32_t responseAndOpcode = 0xF800, recursiveResponse = 0x8180;
constexpr std::uint32_t internetClass = 1, pointerToQuestion = 0xC000 | headerSize;
constexpr std::uint32_t secondsToLive = 60;

} // namespace

std::optional<Query> parseQuery(std::string_view packet) {
  ByteReader reader(packet);
  Query query;
  query.id = reader.number(2);
  if ((reader.number(2) & responseAndOpcode) != 0 || reader.number(2) != 1)
    return std::nullopt;
  reader.take(6);
  // A first question has nothing to point back to, so a compressed name is just too long a label.
  for (std::string label; !(label = reader.counted(1)).empty();) {
    std::ranges::replace(label, '.', '?');
    query.name += (query.name.empty() ? "" : ".") + label;
    if (label.size() > longestLabel || query.name.size() > longestName)
      return std::nullopt;
  }
  query.type = reader.number(2);
  if (reader.number(2) != internetClass || reader.overran())
    return std::nullopt;
  query.question = packet.substr(headerSize, packet.size() - reader.left() - headerSize);
  return query;
}

std::string answer(const Query& query, Status status, std::string_view address) {
  std::string packet = bigEndian(query.id, 2) +
                       bigEndian(recursiveResponse | static_cast<std::uint32_t>(status), 2) +
                       bigEndian(1, 2) + bigEndian(address.empty() ? 0 : 1, 2) + bigEndian(0, 4) +
                       query.question;
  if (!address.empty())
    packet += bigEndian(pointerToQuestion, 2) + bigEndian(addressRecord, 2) +
              bigEndian(internetClass, 2) + bigEndian(secondsToLive, 4) +
              bigEndian(address.size(), 2) + std::string(address);
  return packet;
}

} // namespace ral::gateway::dns
