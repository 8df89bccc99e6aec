#include "lowering/windows/plan/carving.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/regions.h"

#include <set>

namespace ral::windows {
namespace {

struct SortedExclusion : Exclusion {
  bool carves = true;
  std::optional<Stamp> sealed; ///< What is to show it once it is sealed, if it can be.
};

std::vector<SortedExclusion> exclusionsOf(const BoundPolicy& bound, const Regions& regions,
                                          Fold fold) {
  const Policy& policy = bound.policy();
  const FoldedScopes writable(fold, regions.write);
  std::vector<SortedExclusion> exclusions;
  for (const Rule& rule : policy.rules) {
    if (rule.kind != RuleKind::Deny && rule.kind != RuleKind::DenyWrite)
      continue;
    const Path position = bound.resolver().resolve(rule.path.parent()).real / rule.path.name();
    SortedExclusion exclusion{{position, rule.kind == RuleKind::Deny, rule.origin}};
    const bool guard = policy.belongsToGuard(rule);
    // A launcher would load the libraries that the command put beside it.
    const bool protection = policy.layers[rule.layer].role == LayerRole::Protection &&
                            !asciiUpper(rule.path.name()).ends_with(".EXE");
    if (!exclusion.hides && (guard || protection)) {
      const Resolution found = bound.resolver().resolve(rule.path);
      const auto canBeRepointed = [&](const Link& link) {
        const Path led = bound.resolver().resolve(link.at).real;
        // A name in another case is shown as a link too.
        return writable.covers(link.at) && foldedPath(led, fold) != foldedPath(link.at, fold);
      };
      const auto link = std::ranges::find_if(found.links, canBeRepointed);
      if (link != found.links.end()) {
        exclusion.path = link->at;
        exclusion.carves = !guard;
      } else {
        exclusion.path = found.real;
        exclusion.carves = false;
        if (found.status.kind != FileKind::Absent)
          exclusion.sealed = {found.real, StampKind::ReadOnly,
                              found.status.kind == FileKind::Folder};
      }
    }
    exclusions.push_back(std::move(exclusion));
  }
  std::ranges::stable_sort(exclusions, {}, &SortedExclusion::path);
  return exclusions;
}

/// Carves the allowances of one kind around the exclusions that bear on it.
class Carver {
public:
  Carver(const BoundPolicy& bound, const std::vector<SortedExclusion>& exclusions, Fold fold,
         StampKind kind, Carving& carving)
      : resolver_(bound.resolver()), excluded_(fold), carvedOut_(fold), kind_(kind),
        carving_(carving) {
    for (const SortedExclusion& exclusion : exclusions) {
      if (!exclusion.hides && kind != StampKind::ReadWrite)
        continue;
      excluded_.add(exclusion.path);
      if (exclusion.carves)
        carvedOut_.add(exclusion.path);
    }
  }

  void grant(const Grant& allowance) {
    const bool ambient = allowance.basis == Grant::Basis::Floor && kind_ == StampKind::ReadOnly;
    if (ambient || excluded_.covers(allowance.path))
      return;
    const FileKind found = resolver_.resolve(allowance.path).status.kind;
    const PartialAllowance partial{allowance.path, kind_, allowance.origin};
    if (found == FileKind::Absent) {
      carving_.absent.push_back(partial);
      return;
    }
    if (carvedOut_.reachedThrough(allowance.path))
      carving_.carved.push_back(partial);
    visit(allowance.path, found);
  }

private:
  void visit(const Path& path, FileKind found) {
    if (found == FileKind::Link || excluded_.covers(path))
      return;
    if (!carvedOut_.reachedThrough(path))
      carving_.stamps.push_back({path, kind_, found == FileKind::Folder});
    else if (found == FileKind::Folder)
      visitEntries(path);
  }

  void visitEntries(const Path& folder) {
    const std::optional<std::vector<FolderEntry>> entries = resolver_.files().list(folder);
    if (!entries)
      throw Error("cannot list " + printable(folder.native(Target::Windows)) +
                  ", so the exclusion beneath it cannot be carved out");
    if (kind_ == StampKind::ReadOnly)
      carving_.stamps.push_back({folder, StampKind::List, true});
    for (const FolderEntry& entry : *entries)
      visit(folder / entry.name, entry.kind);
  }

  Resolver& resolver_;
  FoldedScopes excluded_, carvedOut_;
  StampKind kind_;
  Carving& carving_;
};

/// Seals what the `written` stamps would otherwise reach.
void seal(const std::vector<SortedExclusion>& exclusions, const FoldedScopes& written,
          Carving& carving) {
  for (const SortedExclusion& exclusion : exclusions) {
    const bool open = !exclusion.carves && written.covers(exclusion.path) &&
                      (carving.seals.empty() || !carving.seals.back().contains(exclusion.path));
    (open && !exclusion.sealed ? carving.unheld : carving.held).push_back(exclusion);
    if (open && exclusion.sealed) {
      carving.seals.push_back(exclusion.path);
      carving.stamps.push_back(*exclusion.sealed);
    }
  }
}

} // namespace

Carving carve(const BoundPolicy& bound, Fold fold) {
  const Regions regions = regionsOf(bound.grants());
  const std::vector<SortedExclusion> exclusions = exclusionsOf(bound, regions, fold);
  Carving carving;
  Carver writing(bound, exclusions, fold, StampKind::ReadWrite, carving);
  for (const Grant& allowance : regions.write)
    writing.grant(allowance);

  // An `rw` stamp reads too, and each stamp costs a walk of its tree.
  FoldedScopes written(nullptr);
  for (const Stamp& stamp : carving.stamps)
    written.add(stamp.path);
  Carver reading(bound, exclusions, fold, StampKind::ReadOnly, carving);
  for (const Grant& allowance : regions.read)
    reading.grant(allowance);
  std::erase_if(carving.stamps, [&](const Stamp& stamp) {
    return stamp.kind != StampKind::ReadWrite && written.covers(stamp.path);
  });
  seal(exclusions, written, carving);
  std::ranges::sort(carving.stamps);
  return carving;
}

std::vector<Path> pinsOf(const Carving& carving) {
  FoldedScopes written(nullptr);
  for (const Stamp& stamp : carving.stamps)
    if (stamp.kind == StampKind::ReadWrite)
      written.add(stamp.path);
  std::set<Path> pins;
  for (const Path& sealed : carving.seals)
    for (Path path = sealed; !path.isRoot() && written.covers(path); path = path.parent())
      pins.insert(path);
  return {pins.begin(), pins.end()};
}

std::vector<Stamp> waysTo(const std::vector<Stamp>& stamps) {
  FoldedScopes shown(nullptr);
  std::set<Path> listed;
  for (const Stamp& stamp : stamps) {
    if (stamp.isWhole())
      shown.add(stamp.path);
    else
      listed.insert(stamp.path);
  }
  std::set<Stamp> ways;
  for (const Stamp& stamp : stamps)
    for (Path above = stamp.path.parent(); !above.isRoot(); above = above.parent())
      if (!shown.covers(above) && !listed.contains(above))
        ways.insert({above, StampKind::Examine, true});
  return {ways.begin(), ways.end()};
}

} // namespace ral::windows
