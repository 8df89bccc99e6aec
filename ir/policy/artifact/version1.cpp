#include "ir/policy/artifact/version1.h"

#include "ir/base/wire.h"
#include "ir/policy/artifact/records.h"

namespace ral {
namespace {

struct Version1Layer {
  Layer layer;
};

/// Version 1 gave an omitted list all its verbs, and an origin with no line.
template <class Verbs>
Verbs verbList(unsigned bits, Origin origin) {
  const auto verbs = static_cast<std::uint8_t>(bits & Verbs::everyVerb);
  return verbs == Verbs::everyVerb && origin.line == 0 ? Verbs{} : Verbs{origin, verbs};
}

void transfer(WireReader& wire, Version1Layer& stored) {
  Layer& layer = stored.layer;
  NetField net;
  GpuField gpu;
  std::uint8_t verbs = 0;
  Origin editor;
  Origin shell;
  wire.bounded(layer.role, LayerRole::Self);
  wire(layer.source, layer.limitsFs, layer.limitsExec, layer.privateScratch, net.offline,
       gpu.withheld, verbs, editor, shell, layer.excludesScratchPrograms);
  layer.fields = Fields::of(net, gpu, verbList<EditorField>(verbs, editor),
                            verbList<ShellField>(verbs >> 3U, shell));
}

/// A Linux plan began with a seccomp program, which the launcher now assembles from the policy.
std::string withoutFilter(std::string_view plan) {
  std::string_view filter;
  WireReader wire(plan);
  wire(filter);
  return std::string(plan.substr(sizeof(std::uint32_t) + filter.size()));
}

} // namespace

Artifact migrateVersion1(std::string_view body) {
  Artifact artifact;
  Policy& policy = artifact.projection.policy;
  std::vector<Version1Layer> layers;
  WireReader wire(body);
  transferHeading(wire, policy);
  wire(layers, policy.rules, policy.links, policy.omissions);
  wire(artifact.projection.grants, artifact.projection.privateScratch, artifact.plan);
  wire.finish();
  if (policy.target == Target::Linux)
    artifact.plan = withoutFilter(artifact.plan);
  for (Version1Layer& stored : layers)
    policy.layers.push_back(std::move(stored.layer));
  return artifact;
}

} // namespace ral
