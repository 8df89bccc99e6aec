#include "tools/ralc/suggest/hosts.h"

#include "ir/policy/network/net_request.h"

namespace ral {

std::string allowHost(const Refusal& refusal, NetField& fragment) {
  if (refusal.excluded || !refusal.unlisted)
    return refusal.cause + "; no allowance overrides that";
  if (!refusal.missingInBase)
    return refusal.cause + "; an extension widens only the base";
  // The command chose this text, so it must not become a wildcard, a range or a published port.
  const std::optional<NetRequest> request = NetRequest::parse(refusal.subject);
  if (!request || refusal.subject.find_first_of("*/ ") != std::string::npos)
    return "it is no host's name";
  const Endpoint entry = NetField::entryFor(request->endpoint);
  if (entry.kind == Endpoint::Kind::Address && classify(entry.address) > AddressClass::Private)
    return "such an address can lead to the machine itself, or to its cloud credentials";
  if (fragment.lists.empty() || allowanceOf(fragment.lists.front(), request->endpoint) == nullptr)
    fragment.extend(NetField::allowing(entry));
  return {};
}

} // namespace ral
