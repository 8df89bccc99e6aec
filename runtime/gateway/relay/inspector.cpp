#include "runtime/gateway/relay/inspector.h"

#include "runtime/gateway/protocols/opening.h"

#include <algorithm>

namespace ral::gateway {

/// An address that is allowed is allowed under any name that is not excluded.
bool Inspector::admits(const std::string& host) const {
  const std::uint16_t port = *destination_.port;
  const std::optional<Endpoint> named = endpointOf(host, port);
  if (destination_.isNamed() ? named && gateway_.rules.allows(*named)
                             : !named || gateway_.rules.exclusionOf(*named) == nullptr)
    return true;
  gateway_.tally.refuse(named ? hostOf(*named) : host, port,
                        "it was asked for on a connection to " + hostOf(destination_));
  return false;
}

Inspector::Verdict Inspector::advance(const Socket& client, Stream& onward) {
  using enum Opening::Kind;
  const bool open = client.receive(heard_, longestOpening);
  const Opening opening = readOpening(heard_);
  if (opening.kind == Unfinished && open)
    return Verdict::Pending;

  // Where names are virtual hosts' at all, they are on the web's ports.
  const bool hidesName =
      opening.kind == Nameless || opening.kind == Unfinished ||
      (opening.kind == Veiled && std::ranges::count(Endpoint::webPorts, *destination_.port) > 0);
  if (hidesName && destination_.isNamed()) {
    if (opening.kind != Unfinished)
      gateway_.tally.refuse(destination_.name, *destination_.port,
                            "the connection opened with TLS or HTTP, and named no host");
    return Verdict::Refused;
  }
  if (!std::ranges::all_of(opening.hosts, [&](const std::string& host) { return admits(host); }))
    return Verdict::Refused;
  onward.insert(std::string_view(heard_).substr(std::exchange(passed_, heard_.size())));
  return opening.kind == Undecided && open ? Verdict::Pending : Verdict::Passed;
}

} // namespace ral::gateway
