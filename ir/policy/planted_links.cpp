#include "ir/policy/planted_links.h"

namespace ral {

const Link* plantedLink(const Judge& judge, const Resolution& resolution, Operation operation) {
  if (resolution.links.empty() || judge.decide(Operation::Write, Path()).supported() ||
      judge.decide(operation, resolution.real).supported())
    return nullptr;
  for (const Link& link : resolution.links)
    if (judge.permits(Operation::Write, link.at))
      return &link;
  return nullptr;
}

const Link* distrustedLink(const Policy& policy, const Judge& judge, const Resolution& resolution,
                           Operation operation) {
  for (const Link& link : resolution.links) {
    const Decision write = judge.decide(Operation::Write, link.at);
    LayerSet guards = write.lacking;
    if (write.excluded() && policy.rules[write.exclusion].layer < maxLayers)
      guards |= LayerSet{1} << policy.rules[write.exclusion].layer;
    const LayerSet writers = (guards - 1) & ~guards; // The layers before the first guard.
    const auto lacks = [&](Operation needed, const Path& path) {
      return (judge.decide(needed, path).lacking & writers) != 0;
    };
    if (lacks(Operation::Write, Path()) &&
        (lacks(operation, resolution.real) || lacks(Operation::Read, resolution.real)))
      return &link;
  }
  return nullptr;
}

} // namespace ral
