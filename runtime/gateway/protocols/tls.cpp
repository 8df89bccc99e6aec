#include "runtime/gateway/protocols/tls.h"

#include "runtime/gateway/protocols/bytes.h"

namespace ral::gateway::tls {
namespace {

using enum Opening::Kind;

constexpr int firstRecordType = 20, handshakeRecord = 22, lastRecordType = 24, majorVersion = 3;
constexpr std::uint32_t clientHello = 1, serverNameExtension = 0;

Opening namesIn(std::string_view body) {
  ByteReader hello(body);
  hello.take(2 + 32); // The version and the random bytes.
  hello.counted(1);   // The session.
  hello.counted(2);   // The ciphers.
  hello.counted(1);   // The compressions.
  ByteReader extensions(hello.counted(2));
  Opening opening{Named};
  while (extensions.left() > 0) {
    const std::uint32_t type = extensions.number(2);
    ByteReader extension(extensions.counted(2));
    if (type != serverNameExtension)
      continue;
    // There should be one. Servers differ on which of several they take, so all count.
    ByteReader names(extension.counted(2));
    while (names.left() > 0) {
      names.take(1);
      opening.hosts.emplace_back(names.counted(2));
    }
    if (names.overran() || extension.overran() || extension.left() > 0)
      return {Nameless};
  }
  const bool wellFormed = !hello.overran() && hello.left() == 0 && !extensions.overran();
  return wellFormed && !opening.hosts.empty() ? opening : Opening{Nameless};
}

} // namespace

bool isRecordType(char byte) {
  return byte >= firstRecordType && byte <= lastRecordType;
}

// Any type of record counts, since some servers skip an alert that comes before the hello.
bool mayBegin(std::string_view bytes) {
  return !bytes.empty() && isRecordType(bytes[0]) &&
         (bytes.size() == 1 || bytes[1] == majorVersion);
}

Opening readOpening(std::string_view bytes) {
  if (bytes.size() == 1)
    return {Undecided};
  std::string handshake;
  for (ByteReader records(bytes); records.left() > 0;) {
    if (records.number(1) != handshakeRecord)
      return {Nameless};
    records.take(2);
    handshake += records.counted(2);
    ByteReader message(handshake);
    if (!handshake.empty() && message.number(1) != clientHello)
      return {Nameless};
    if (const std::string_view body = message.counted(3); !message.overran())
      return namesIn(body);
  }
  return {Unfinished};
}

} // namespace ral::gateway::tls
