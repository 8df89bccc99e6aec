#include "lowering/audit/findings.h"

#include <algorithm>
#include <span>

namespace ral {
namespace {

void addPrivateScratch(const BoundPolicy& bound, std::vector<DeputyFinding>& findings) {
  const Path tmp = Path() / "tmp";
  const std::vector<Layer>& layers = bound.policy().layers;
  const auto naming = std::ranges::find_if(
      layers, [](const Layer& layer) { return (layer.privateScratch & Grant::RunDir) != 0; });
  const bool hostsIsShown = bound.judge().permits(Operation::Read, tmp);
  if (naming == layers.end() || (bound.privateScratch() & Grant::RunDir) == 0 || hostsIsShown)
    return;
  findings.insert(std::ranges::lower_bound(findings, tmp, {}, &DeputyFinding::folder),
                  {tmp, true, {naming->source}, {naming->source}});
}

} // namespace

std::vector<DeputyFinding> findDeputies(const BoundPolicy& bound) {
  std::vector<DeputyFinding> findings;
  if (!bound.policy().restrictsExec)
    return findings;

  // The grants are sorted, so the outermost of each kind above a path is known on reaching it.
  const Grant* writable = nullptr;
  const Grant* runnable = nullptr;
  for (const Grant& grant : std::span(bound.grants()).first(bound.frozenGrantCount())) {
    const auto covered = [&](const Grant*& outer, Grant::Rights right) {
      if (!outer || !outer->path.contains(grant.path))
        outer = (grant.rights & right) != 0 ? &grant : nullptr;
      return outer != nullptr;
    };
    const bool writes = covered(writable, Grant::Write);
    const bool runs = covered(runnable, Grant::RunDir);
    if (!writes || !runs || (!findings.empty() && findings.back().folder.contains(grant.path)))
      continue;
    const Path program = anyFileIn(grant.path);
    if (bound.judge().permits(Operation::Write, program) &&
        bound.judge().permits(Operation::Run, program) &&
        bound.resolver().resolve(grant.path).status.kind != FileKind::File)
      findings.push_back({grant.path, false, writable->origin, runnable->origin});
  }
  addPrivateScratch(bound, findings);
  return findings;
}

} // namespace ral
