#include "ir/passes/stack.h"

#include "ir/passes/extend.h"
#include "ir/passes/freeze.h"
#include "ir/passes/inherit.h"
#include "ir/passes/note_sources.h"

#include <algorithm>
#include <iterator>

namespace ral {

FrozenStack freezeStack(const StackSources& sources, const Host& host, const HostAnchors& anchors,
                        Resolver& resolver, Diagnostics& diagnostics) {
  const bool relocatable = sources.relocatable;
  Policy policy = sources.parent ? inherit(*sources.parent, anchors.paths(), relocatable)
                                 : Policy{.target = host.target(), .arch = host.arch()};
  policy.relocatable = relocatable;
  policy.allowHome |= sources.allowHome;
  policy.anchors = anchors.paths();

  EntryFreezer entries{anchors, resolver, relocatable, diagnostics};
  const auto slotOf = [&](const Profile& profile) {
    policy.sources.push_back(profile.file ? profile.file->name : "");
    return Slot{static_cast<std::uint8_t>(authoredLayers(policy)),
                static_cast<std::uint32_t>(policy.sources.size() - 1)};
  };
  if (sources.base) {
    Capabilities ceiling =
        freezeCapabilities(*sources.base, slotOf(*sources.base), entries, diagnostics);
    const auto extendBy = [&](const Profile& fragment) {
      ceiling = extend(std::move(ceiling), freezeFragment(fragment, slotOf(fragment), entries));
    };
    std::ranges::for_each(sources.defaults, extendBy);
    std::ranges::for_each(sources.extensions, extendBy);
    std::ranges::for_each(sources.oneOffs, extendBy);
    push(policy, std::move(ceiling));
  }
  for (const Profile& restriction : sources.restrictions)
    push(policy, freezeCapabilities(restriction, slotOf(restriction), entries, diagnostics));
  for (Layer& layer : policy.layers)
    adaptTo(layer.fields, policy.target);

  noteSources(sources, resolver, policy);

  Leftovers leftovers = entries.takeLeftovers();
  std::ranges::move(leftovers.omissions, std::back_inserter(policy.omissions));
  return {std::move(policy), std::move(leftovers.linked), sources.parent.has_value()};
}

} // namespace ral
