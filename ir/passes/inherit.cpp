#include "ir/passes/inherit.h"

#include <algorithm>
#include <iterator>

namespace ral {

Policy inherit(Policy parent, const Anchors& anchors, bool relocatable) {
  for (Rule& rule : parent.rules)
    if (relocatable || parent.anchors[rule.anchor] != anchors[rule.anchor])
      rule.anchor = Anchor::Root;
  return parent;
}

std::size_t authoredLayers(const Policy& policy) {
  return static_cast<std::size_t>(std::ranges::count_if(
      policy.layers, [](const Layer& layer) { return layer.role <= LayerRole::Restriction; }));
}

void push(Policy& policy, Capabilities capabilities) {
  const std::size_t index = authoredLayers(policy);
  if (index < policy.layers.size())
    for (Rule& rule : policy.rules)
      if (rule.layer >= index)
        ++rule.layer;
  policy.layers.insert(policy.layers.begin() + static_cast<std::ptrdiff_t>(index),
                       capabilities.layer);
  if (policy.rules.empty())
    policy.rules = std::move(capabilities.rules);
  else
    std::ranges::move(capabilities.rules, std::back_inserter(policy.rules));
}

} // namespace ral
