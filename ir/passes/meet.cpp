#include "ir/passes/meet.h"

#include "ir/completion/floor.h"
#include "ir/completion/startup_grants.h"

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

GrantedStack meetLayers(ProtectedStack stack) {
  const Authority met = meetAll(elaborate(stack.policy));
  std::vector<Grant> grants;
  const auto allow = [&](const Scope& scope, std::uint8_t rights) {
    grants.push_back(
        {.path = scope.path, .anchor = scope.anchor, .rights = rights, .origin = scope.origin});
  };
  // A merged grant cites the first of these.
  for (const Scope& scope : met.write.allowed())
    allow(scope, Grant::Read | Grant::Write);
  for (const Scope& scope : met.run.allowed())
    allow(scope, scope.kind == Scope::Kind::File ? Grant::RunFile : Grant::RunDir);
  for (const Scope& scope : met.read.allowed())
    allow(scope, Grant::Read);
  GrantedStack granted = grant(std::move(stack), std::move(grants), UINT8_MAX);
  normalize(granted.projection);
  return granted;
}

} // namespace ral
