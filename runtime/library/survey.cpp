#include "runtime/library/survey.h"

namespace ral {

Survey::Survey(const OpenedPolicy& policy) : binding_(policy) {
  Observations scopes;
  binding_.files.recordInto(&scopes);
  ScopeTree tree(binding_.bound, policy.plan(), {});
  binding_.files.recordInto(nullptr);

  // The floor is no rule of the policy, and stays as it was, just as in a long cold launch.
  for (const Grant& grant : binding_.bound.grants())
    if (grant.basis == Grant::Basis::Floor)
      scopes.erase(grant.path);
  binding_.observations.merge(scopes);
  note(tree.root(), Path(), 0);
}

void Survey::note(const Scope& scope, const Path& path, unsigned inherited) {
  if (const unsigned marks = scope.marks & (Scope::rights | Scope::exclusions); marks != 0) {
    Fact& fact = facts_[path] = {marks, scope.link, marks & Scope::rights & ~inherited};
    if ((inherited & Scope::RunDir) != 0)
      fact.gained &= ~Scope::RunFile;
    const auto seen = binding_.observations.find(path);
    if (fact.gained != 0 && !scope.has(Scope::Floor) && seen != binding_.observations.end())
      fact.file = {seen->second.device, seen->second.inode, seen->second.birth};
  }
  for (const auto& [name, child] : scope.children)
    note(child, path / name, inherited | (scope.marks & Scope::rights & ~Scope::RunFile));
}

std::optional<Path> Survey::outdates(const Survey& earlier, bool mountsLate) const {
  for (const auto& [path, fact] : earlier.facts_)
    if (!facts_.contains(path))
      return path;
  for (const auto& [path, fact] : facts_) {
    const auto before = earlier.facts_.find(path);
    if (before == earlier.facts_.end())
      return path;
    Fact expected = before->second;
    if (mountsLate && expected.file == FileIdentity{} &&
        (expected.gained & ~Scope::Read) == Scope::Write)
      expected.file = fact.file;
    if (fact != expected)
      return path;
  }
  return std::nullopt;
}

} // namespace ral
