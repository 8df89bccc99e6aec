#include "ir/passes/meet.h"

#include "lowering/binding/floor.h"
#include "lowering/binding/startup_grants.h"

#include <span>

namespace ral {
namespace {

/// By halves, so that a scope is copied once for each doubling of the layers.
Authority meetAll(std::span<const Authority> layers) {
  if (layers.size() <= 2)
    return layers.size() == 1 ? layers.front() : meet(layers.front(), layers.back());
  const std::size_t half = layers.size() / 2;
  return meet(meetAll(layers.first(half)), meetAll(layers.subspan(half)));
}

} // namespace

Authority meet(const Authority& a, const Authority& b) {
  return {meet(a.read, b.read), meet(a.write, b.write), meet(a.run, b.run)};
}

Projection meetLayers(Policy policy, const std::vector<Authority>& layers) {
  const Authority stack = meetAll(layers);
  Projection projection{std::move(policy)};
  const auto grant = [&](const Scope& scope, std::uint8_t rights) {
    projection.grants.push_back(
        {.path = scope.path, .anchor = scope.anchor, .rights = rights, .origin = scope.origin});
  };
  // A merged grant cites the first of these.
  for (const Scope& scope : stack.write.allowed())
    grant(scope, Grant::Read | Grant::Write);
  for (const Scope& scope : stack.run.allowed())
    grant(scope, scope.kind == Scope::Kind::File ? Grant::RunFile : Grant::RunDir);
  for (const Scope& scope : stack.read.allowed())
    grant(scope, Grant::Read);
  grantFloor(projection);
  normalize(projection);
  return projection;
}

} // namespace ral
