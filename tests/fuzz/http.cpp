#include "runtime/gateway/protocols/http.h"

#include "runtime/gateway/protocols/proxy_request.h"

#include <cstdlib>

using namespace ral::gateway;

/// Reads the input as a connection's opening and as a request to the proxy. Later bytes must not
/// change a verdict, nor take back a reply.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view input(data, std::min(size, longestOpening - 1));
  const std::string_view start = input.substr(0, input.size() * 3 / 4);
  const Opening early = readOpening(start);
  const Opening late = readOpening(input);
  const bool settled =
      early.kind != Opening::Kind::Undecided && early.kind != Opening::Kind::Unfinished;
  if (settled && (early.kind != late.kind || early.hosts != late.hosts))
    std::abort();
  if (!readProxyRequest(input, "t").replies.starts_with(readProxyRequest(start, "t").replies))
    std::abort();
  if (http::percentDecoded(input).size() > input.size())
    std::abort();
  return 0;
}
