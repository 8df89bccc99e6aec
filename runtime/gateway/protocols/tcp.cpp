#include "runtime/gateway/protocols/tcp.h"

#include "runtime/gateway/protocols/bytes.h"

namespace ral::gateway::tcp {
namespace {

constexpr std::uint32_t synFlag = 0x02, resetFlag = 0x04, ackFlag = 0x10;
constexpr std::uint32_t protocol = 6, headerSize = 20, checksumOffset = 16;

std::uint32_t checksum(std::string_view bytes) {
  std::uint32_t sum = 0;
  for (ByteReader reader(bytes); reader.left() > 0;)
    sum += reader.number(2);
  while (sum > 0xFFFF)
    sum = (sum & 0xFFFFU) + (sum >> 16U);
  return ~sum;
}

} // namespace

std::optional<Syn> parseSyn(std::string_view segment) {
  ByteReader reader(segment);
  Syn syn;
  syn.sourcePort = reader.number(2);
  syn.destinationPort = reader.number(2);
  syn.sequence = reader.number(4);
  reader.take(5);
  if ((reader.number(1) & (synFlag | resetFlag | ackFlag)) != synFlag)
    return std::nullopt;
  return syn;
}

std::string refusalOf(const Syn& syn, std::string_view addresses) {
  std::string segment = bigEndian(syn.destinationPort, 2) + bigEndian(syn.sourcePort, 2) +
                        bigEndian(0, 4) + bigEndian(syn.sequence + 1, 4) +
                        bigEndian(headerSize / 4 << 4U, 1) + bigEndian(resetFlag | ackFlag, 1);
  segment.resize(headerSize);
  const std::string covered =
      std::string(addresses) + bigEndian(protocol, 2) + bigEndian(headerSize, 2) + segment;
  return segment.replace(checksumOffset, 2, bigEndian(checksum(covered), 2));
}

} // namespace ral::gateway::tcp
