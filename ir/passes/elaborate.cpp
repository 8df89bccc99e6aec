#include "ir/passes/elaborate.h"

namespace ral {
namespace {

struct Scopes {
  std::vector<Scope> allowed, excluded;
  Table take() { return {std::move(allowed), std::move(excluded)}; }
};

struct LayerScopes {
  Scopes read, write, run;
};

void collect(const Rule& rule, LayerScopes& layer) {
  const Scope subtree{Scope::Kind::Subtree, rule.path, rule.anchor, rule.origin};
  const auto file = [&] { return Scope{Scope::Kind::File, rule.path, rule.anchor, rule.origin}; };
  const auto match = [&] {
    return Scope{Scope::Kind::Match, rule.path, rule.anchor, rule.origin,
                 std::make_shared<NamePattern>(rule.pattern)};
  };
  switch (rule.kind) {
  case RuleKind::Write:
    layer.write.allowed.push_back(subtree);
    [[fallthrough]];
  case RuleKind::Read:
    layer.read.allowed.push_back(subtree);
    break;
  case RuleKind::RunFile:
    layer.run.allowed.push_back(file());
    break;
  case RuleKind::RunDir:
    layer.run.allowed.push_back(subtree);
    break;
  case RuleKind::Deny:
    layer.read.excluded.push_back(subtree);
    [[fallthrough]];
  case RuleKind::DenyWrite:
    layer.write.excluded.push_back(subtree);
    break;
  case RuleKind::DenyMatch:
    layer.read.excluded.push_back(match());
    [[fallthrough]];
  case RuleKind::DenyWriteMatch:
    layer.write.excluded.push_back(match());
    break;
  case RuleKind::DenyRunFile:
    layer.run.excluded.push_back(file());
    break;
  case RuleKind::DenyRunDir:
    layer.run.excluded.push_back(subtree);
    break;
  case RuleKind::DenyRunName:
    layer.run.excluded.push_back(Scope::fileName(rule.name));
    break;
  case RuleKind::RunName:
  case RuleKind::Floor:
  case RuleKind::GuardGit: // No scope describes these two, and they leave the grants as they are.
  case RuleKind::GuardGitdir:
    break;
  }
}

/// A place that may be run is read as a prefix, whether it is a file or a folder.
Table placesOf(const Table& runnable) {
  std::vector<Scope> places;
  for (const Scope& scope : runnable.allowed())
    if (scope.kind != Scope::Kind::Everything)
      places.push_back({Scope::Kind::Subtree, scope.path, scope.anchor, scope.origin});
  return {std::move(places), {}};
}

} // namespace

Evidence Authority::evidence(Operation operation, const Path& request) const {
  if (operation == Operation::Write)
    return write.evidence(request);
  const Evidence reading = read.evidence(request);
  return operation == Operation::Read ? reading : meet(reading, run.evidence(request));
}

std::vector<Authority> elaborate(const Policy& policy) {
  std::vector<LayerScopes> scopes(policy.layers.size());
  for (const Rule& rule : policy.rules)
    collect(rule, scopes[rule.layer]);

  std::vector<Authority> layers;
  layers.reserve(scopes.size());
  Table runnableSoFar({Scope::everything()}, {});
  for (std::size_t index = 0; index < scopes.size(); ++index) {
    const Layer& layer = policy.layers[index];
    auto& [read, write, run] = scopes[index];
    const Scope everything = Scope::everything({layer.source});
    if (!layer.limitsFs)
      read.allowed = write.allowed = {everything};
    if (!layer.limitsExec)
      run.allowed.push_back(everything);

    Authority authority{read.take(), write.take(), run.take()};
    if (layer.role <= LayerRole::Restriction)
      runnableSoFar = meet(runnableSoFar, Table(authority.run.allowed(), {}));
    if (layer.limitsFs)
      authority.read = join(authority.read, placesOf(runnableSoFar));
    layers.push_back(std::move(authority));
  }
  return layers;
}

} // namespace ral
