#include "runtime/gateway/protocols/opening.h"

#include "runtime/gateway/protocols/http.h"
#include "runtime/gateway/protocols/tls.h"

namespace ral::gateway {

Opening readOpening(std::string_view bytes) {
  using enum Opening::Kind;
  Opening opening = tls::mayBegin(bytes) ? tls::readOpening(bytes) : http::readOpening(bytes);
  if (opening.kind == Other && tls::isRecordType(bytes[0]))
    opening.kind = Veiled; // Some servers ignore the version of the first record.
  if (bytes.size() >= longestOpening && (opening.kind == Undecided || opening.kind == Unfinished))
    opening.kind = Nameless;
  return opening;
}

} // namespace ral::gateway
