#include "lowering/windows/plan/carving.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/regions.h"

namespace ral::windows {
namespace {

/// Carves the allowances of one kind around the exclusions that bear on it.
class Carver {
public:
  Carver(const BoundPolicy& bound, Fold fold, StampKind kind, Carving& carving)
      : resolver_(bound.resolver()), excluded_(fold), kind_(kind), carving_(carving) {
    for (const Rule* rule : carvedExclusions(bound.policy(), fold))
      if (rule->kind == RuleKind::Deny || kind == StampKind::ReadWrite)
        excluded_.add(rule->path);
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
    if (excluded_.reachedThrough(allowance.path))
      carving_.carved.push_back(partial);
    visit(allowance.path, found);
  }

private:
  void visit(const Path& path, FileKind found) {
    if (found == FileKind::Link || excluded_.covers(path))
      return;
    if (!excluded_.reachedThrough(path))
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
  FoldedScopes excluded_;
  StampKind kind_;
  Carving& carving_;
};

} // namespace

std::vector<const Rule*> carvedExclusions(const Policy& policy, Fold fold) {
  std::vector<const Rule*> rules;
  FoldedScopes others(fold);
  for (const Rule& rule : policy.rules) {
    if (rule.kind != RuleKind::Deny && rule.kind != RuleKind::DenyWrite)
      continue;
    rules.push_back(&rule);
    if (!policy.belongsToGuard(rule))
      others.add(rule.path);
  }
  std::erase_if(rules, [&](const Rule* rule) {
    return policy.belongsToGuard(*rule) && !others.reachedThrough(rule->path.parent());
  });
  return rules;
}

Carving carve(const BoundPolicy& bound, Fold fold) {
  const Regions regions = regionsOf(bound.grants());
  Carving carving;
  Carver writing(bound, fold, StampKind::ReadWrite, carving);
  for (const Grant& allowance : regions.write)
    writing.grant(allowance);

  // An `rw` stamp reads too, and each stamp costs a walk of its tree.
  FoldedScopes written(nullptr);
  for (const Stamp& stamp : carving.stamps)
    written.add(stamp.path);
  Carver reading(bound, fold, StampKind::ReadOnly, carving);
  for (const Grant& allowance : regions.read)
    reading.grant(allowance);
  std::erase_if(carving.stamps, [&](const Stamp& stamp) {
    return stamp.kind != StampKind::ReadWrite && written.covers(stamp.path);
  });
  std::ranges::sort(carving.stamps);
  return carving;
}

} // namespace ral::windows
