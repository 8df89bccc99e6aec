#include "ir/pipeline.h"

#include "ir/passes/activate.h"
#include "ir/passes/extend.h"
#include "ir/passes/freeze.h"
#include "ir/passes/inherit.h"
#include "ir/passes/meet.h"
#include "ir/passes/protect.h"
#include "ir/passes/vet_links.h"
#include "lowering/binding/floor.h"
#include "lowering/binding/startup_grants.h"

#include <algorithm>
#include <iterator>

namespace ral {
namespace {

bool withinLayerLimit(const StackSources& sources, Diagnostics& diagnostics) {
  const std::size_t count =
      (sources.parent ? authoredLayers(*sources.parent) : 1) + sources.restrictions.size();
  if (count > maxLayers)
    diagnostics.report(Code::TooManyLayers, {},
                       "this stack has " + std::to_string(count) + " layers, and the limit is " +
                           std::to_string(maxLayers),
                       "merge some of the restrictions");
  return count <= maxLayers;
}

/// A child shares its parent's scratch folder, or their meet would have none.
std::optional<Path> scratchOf(const StackSources& sources) {
  if (sources.scratch || !sources.parent)
    return sources.scratch;
  const Path& inherited = sources.parent->anchors[Anchor::Scratch];
  return inherited.isRoot() ? std::nullopt : std::optional(inherited);
}

/// Freezes each profile in its role, and stacks it on `policy`. Returns the allowances that wait
/// for their links to be vetted.
std::vector<LinkedAllowance> stackProfiles(const StackSources& sources, EntryFreezer entries,
                                           Policy& policy, Diagnostics& diagnostics) {
  const auto slotOf = [&](const Profile& profile) {
    policy.sources.push_back(profile.file ? profile.file->name : "");
    return Slot{static_cast<std::uint8_t>(authoredLayers(policy)),
                static_cast<std::uint32_t>(policy.sources.size() - 1)};
  };
  if (sources.base) {
    Capabilities ceiling =
        freezeCapabilities(*sources.base, slotOf(*sources.base), entries, diagnostics);
    if (sources.extension)
      ceiling = extend(std::move(ceiling),
                       freezeFragment(*sources.extension, slotOf(*sources.extension), entries));
    push(policy, std::move(ceiling));
  }
  for (const Profile& restriction : sources.restrictions)
    push(policy, freezeCapabilities(restriction, slotOf(restriction), entries, diagnostics));

  Leftovers leftovers = entries.takeLeftovers();
  std::ranges::move(leftovers.omissions, std::back_inserter(policy.omissions));
  return std::move(leftovers.linked);
}

} // namespace

std::optional<Projection> project(const StackSources& sources, const Host& host,
                                  Diagnostics& diagnostics) {
  const std::size_t earlierErrors = diagnostics.errorCount();
  if (!withinLayerLimit(sources, diagnostics))
    return std::nullopt;

  Resolver resolver(host);
  const bool relocatable = sources.relocatable;
  const HostAnchors anchors(host, resolver, scratchOf(sources), relocatable);
  Policy policy = sources.parent ? inherit(*sources.parent, anchors.paths(), relocatable)
                                 : Policy{.target = host.target(), .arch = host.arch()};
  policy.relocatable = relocatable;
  policy.allowHome |= sources.allowHome;
  policy.anchors = anchors.paths();
  std::vector<LinkedAllowance> linked =
      stackProfiles(sources, {anchors, resolver, relocatable, diagnostics}, policy, diagnostics);

  Judge judge(policy, foldOf(policy.target));
  linked = admitFixedLinks(std::move(linked), policy, judge, diagnostics);
  if (!sources.parent)
    addFloor(policy, judge, resolver);
  vetWritableLinks(std::move(linked), policy, judge, diagnostics);
  activate(policy, judge);
  protect(sources, anchors, resolver, policy, judge, diagnostics);
  if (diagnostics.errorCount() > earlierErrors)
    return std::nullopt;

  const std::vector<Authority> layers = elaborate(policy);
  Projection projection = meetLayers(std::move(policy), layers);
  projection.privateScratch = privateScratchRights(projection.policy, judge);
  addStartupGrants(projection, judge, resolver);
  normalize(projection);
  return projection;
}

} // namespace ral
