#include "runtime/gateway/protocols/dns.h"

#include "runtime/gateway/protocols/tcp.h"

#include <cstdlib>

using namespace ral::gateway;

/// Reads the input as each of the packets that reach the gateway. An answer must fit in a plain
/// datagram, and repeat the question.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (const std::optional<tcp::Syn> syn = tcp::parseSyn({data, size}))
    if (tcp::parseSyn(tcp::refusalOf(*syn, "12345678")))
      std::abort();
  const std::optional<dns::Query> query = dns::parseQuery({data, size});
  if (!query)
    return 0;
  std::string answer = dns::answer(*query, dns::Status::Found, "1234");
  if (answer.size() > 512 || dns::parseQuery(answer))
    std::abort();
  answer[2] = 0; // It is a query again.
  const std::optional<dns::Query> repeated = dns::parseQuery(answer);
  if (!repeated || repeated->name != query->name || repeated->id != query->id)
    std::abort();
  return 0;
}
