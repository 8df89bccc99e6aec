#include "ir/completion/startup_grants.h"

#include "ir/completion/interpreters.h"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace ral {
namespace {

constexpr std::pair<Arch, std::string_view> linuxLoaders[] = {
    {Arch::X86_64, "/lib64/ld-linux-x86-64.so.2"},
    {Arch::X86_64, "/lib/ld-musl-x86_64.so.1"},
    {Arch::Aarch64, "/lib/ld-linux-aarch64.so.1"},
    {Arch::Aarch64, "/lib/ld-musl-aarch64.so.1"}};

auto keyOf(const Grant& grant) {
  return std::tie(grant.path, grant.basis, grant.anchor);
}

void mergeGrants(std::vector<Grant>& grants) {
  std::ranges::stable_sort(grants, {}, keyOf);
  std::vector<Grant> merged;
  for (Grant& grant : grants) {
    if (!merged.empty() && keyOf(merged.back()) == keyOf(grant))
      merged.back().rights |= grant.rights;
    else
      merged.push_back(std::move(grant));
  }
  grants = std::move(merged);
}

void addStartupGrants(Projection& projection, const Judge& judge, Resolver& resolver) {
  Policy& policy = projection.policy;
  if (!policy.restrictsFs && !policy.restrictsExec)
    return;
  std::vector<Resolution> needed = loadersOf(policy.arch, resolver);
  for (const Grant& grant : projection.grants)
    if ((grant.rights & Grant::RunFile) != 0 && judge.permits(Operation::Run, grant.path))
      std::ranges::move(interpretersOf(grant.path, judge, resolver), std::back_inserter(needed));

  for (const Resolution& program : needed) {
    if (judge.decide(Operation::Run, program.real).excluded())
      continue;
    projection.grants.push_back({.path = program.real,
                                 .rights = Grant::Read | Grant::RunFile,
                                 .basis = Grant::Basis::Startup});
    for (const Link& link : program.links)
      if (!judge.onFloor(link.at))
        policy.links.push_back({link});
  }
}

} // namespace

std::vector<Resolution> loadersOf(Arch arch, Resolver& resolver) {
  std::vector<Resolution> loaders;
  if (resolver.files().target() != Target::Linux)
    return loaders;
  for (const auto& [loaderArch, path] : linuxLoaders)
    if (loaderArch == arch)
      if (Resolution loader = resolver.resolve(Path() / path); loader.status.kind == FileKind::File)
        loaders.push_back(std::move(loader));
  return loaders;
}

Projection complete(GrantedStack stack, Resolver& resolver) {
  Projection& projection = stack.projection;
  projection.privateScratch &= privateScratchRights(projection.policy, stack.judge);
  addStartupGrants(projection, stack.judge, resolver);
  normalize(projection);
  return std::move(projection);
}

std::uint8_t privateScratchRights(const Policy& policy, const Judge& judge) {
  if (policy.target != Target::Linux)
    return 0;
  const Path tmp = Path() / "tmp";
  const auto granted = [&](LayerSet lacking, Grant::Rights right) -> unsigned {
    for (std::size_t index = 0; index < std::min(policy.layers.size(), maxLayers); ++index)
      if ((lacking >> index & 1U) != 0 && (policy.layers[index].privateScratch & right) == 0)
        return 0;
    return right;
  };
  unsigned rights = granted(judge.decide(Operation::Read, tmp).lacking, Grant::Read) |
                    granted(judge.decide(Operation::Write, tmp).lacking, Grant::Write);
  const Decision run = judge.decide(Operation::Run, tmp);
  if (!run.excluded() && std::ranges::none_of(policy.layers, &Layer::excludesScratchPrograms))
    rights |= granted(run.missing == Operation::Run ? run.lacking : 0, Grant::RunDir);
  return static_cast<std::uint8_t>(rights);
}

void normalize(Projection& projection) {
  mergeGrants(projection.grants);
  std::vector<FrozenLink>& links = projection.policy.links;
  const auto position = [](const FrozenLink& frozen) -> const Path& { return frozen.link.at; };
  // Of two at one position, the floor's stands, and then the one frozen first.
  std::ranges::stable_partition(links, &FrozenLink::onFloor);
  std::ranges::stable_sort(links, {}, position);
  links.erase(std::ranges::unique(links, {}, position).begin(), links.end());
}

} // namespace ral
