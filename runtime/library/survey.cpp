#include "runtime/library/survey.h"

namespace ral {

Survey::Survey(std::shared_ptr<const OpenedPolicy> policy)
    : policy_(std::move(policy)), binding_(*policy_) {
  Observations sites;
  binding_.files.recordInto(&sites);
  SiteTree tree(binding_.bound, policy_->plan(), {});
  binding_.files.recordInto(nullptr);

  // The floor is no rule of the policy, and stays as it was, just as in a long cold launch.
  for (const Grant& grant : binding_.bound.grants())
    if (grant.basis == Grant::Basis::Floor)
      sites.erase(grant.path);
  // Nor do the ways to it in /sys count, which no watch could cover.
  std::erase_if(sites, [&](const auto& seen) {
    return (Path() / "sys").contains(seen.first) && seen.second.mode != 0 &&
           !tree.mark(seen.first, 0).has(Site::rights | Site::exclusions);
  });
  binding_.observations.merge(sites);
  note(tree.root(), Path(), 0);
}

void Survey::note(const Site& site, const Path& path, unsigned inherited) {
  if (const unsigned marks = site.marks & (Site::rights | Site::exclusions); marks != 0) {
    Fact& fact = facts_[path] = {marks, site.link, marks & Site::rights & ~inherited};
    if ((inherited & Site::RunDir) != 0)
      fact.gained &= ~Site::RunFile;
    const auto seen = binding_.observations.find(path);
    if (fact.gained != 0 && !site.has(Site::Floor) && seen != binding_.observations.end())
      fact.file = {seen->second.device, seen->second.inode, seen->second.birth};
  }
  for (const auto& [name, child] : site.children)
    note(child, path / name, inherited | (site.marks & Site::rights & ~Site::RunFile));
}

std::optional<Path> Survey::outdates(const Survey& earlier, bool mountsLate,
                                     const std::set<Path>& followed) const {
  for (const auto& [path, fact] : earlier.facts_)
    if (!facts_.contains(path))
      return path;
  for (const auto& [path, fact] : facts_) {
    const auto before = earlier.facts_.find(path);
    if (before == earlier.facts_.end())
      return path;
    Fact expected = before->second;
    if (mountsLate && expected.file == FileIdentity{} &&
        (expected.gained & ~Site::Read) == Site::Write)
      expected.file = fact.file;
    // The right to run is not a mount's, and is renewed only for a file that is read-only.
    const bool losesRunning =
        (fact.gained & Site::RunDir) != 0 ||
        ((fact.gained & Site::RunFile) != 0 && (fact.gained & Site::Write) != 0);
    if (followed.contains(path) && !losesRunning)
      expected.file = fact.file;
    if (fact != expected)
      return path;
  }
  return std::nullopt;
}

} // namespace ral
