#include "ir/policy/policy.h"

#include <algorithm>

namespace ral {

bool Policy::offline() const {
  return std::ranges::any_of(layers, [](const Layer& layer) { return layer.offline.has_value(); });
}

bool Policy::gpuWithheld() const {
  return std::ranges::any_of(layers,
                             [](const Layer& layer) { return layer.gpuWithheld.has_value(); });
}

VerbSet Policy::verbs() const {
  VerbSet common = allVerbs;
  for (const Layer& layer : layers)
    common &= layer.verbs;
  return common;
}

std::string Policy::cite(Origin origin) const {
  const std::string& source = sources.at(origin.source);
  return origin.line == 0 ? source : source + ':' + std::to_string(origin.line);
}

} // namespace ral
