#include "runtime/gateway/protocols/bytes.h"
#include "runtime/gateway/protocols/opening.h"

#include <cstdlib>

using namespace ral::gateway;

namespace {

Opening readInRecordsOf(std::size_t size, std::string_view handshake) {
  std::string records;
  for (std::size_t at = 0; at < handshake.size(); at += size) {
    const std::string_view part = handshake.substr(at, size);
    records += "\x16\x03\x01" + bigEndian(part.size(), 2) + std::string(part);
  }
  return readOpening(records);
}

} // namespace

/// Reads the input as records, and as a handshake, whose names must not depend on how it is cut.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view input(data, std::min(size, longestOpening / 8));
  readOpening("\x16\x03" + std::string(input));
  const Opening whole = readInRecordsOf(longestOpening, input);
  const Opening cut = readInRecordsOf(1 + size % 7, input);
  if (whole.kind != cut.kind || whole.hosts != cut.hosts || whole.kind == Opening::Kind::Other)
    std::abort();
  return 0;
}
