#include "ir/passes/pipeline.h"

#include "ir/completion/startup_grants.h"
#include "ir/passes/activate.h"
#include "ir/passes/inherit.h"
#include "ir/passes/meet.h"
#include "ir/passes/protect.h"
#include "ir/passes/stack.h"
#include "ir/passes/vet_links.h"
#include "ir/passes/vet_network.h"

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

} // namespace

std::optional<Projection> project(const StackSources& sources, const Host& host,
                                  Diagnostics& diagnostics) {
  const std::size_t earlierErrors = diagnostics.errorCount();
  if (!withinLayerLimit(sources, diagnostics))
    return std::nullopt;

  Resolver resolver(host);
  const HostAnchors anchors(host, resolver, scratchOf(sources), sources.relocatable);
  FrozenStack frozen = freezeStack(sources, host, anchors, resolver, diagnostics);
  vetNetwork(frozen.policy, diagnostics);
  VettedStack vetted = vetLinks(std::move(frozen), resolver, diagnostics);
  ActivatedStack activated = activate(std::move(vetted));
  ProtectedStack whole = protect(std::move(activated), sources, anchors, resolver, diagnostics);
  if (diagnostics.errorCount() > earlierErrors)
    return std::nullopt;
  return complete(meetLayers(std::move(whole)), resolver);
}

} // namespace ral
