#include "ir/policy/regions.h"

namespace ral {
namespace {

bool holds(std::uint8_t rights, unsigned wanted) {
  return (rights & wanted) == wanted;
}

} // namespace

Regions regionsOf(std::vector<Grant> grants) {
  // The floor goes first, so that a rule which only repeats it adds nothing.
  std::ranges::stable_partition(
      grants, [](const Grant& grant) { return grant.basis == Grant::Basis::Floor; });
  std::ranges::stable_sort(grants, {}, &Grant::path);

  Regions regions;
  std::vector<const Grant*> enclosing;
  for (Grant& grant : grants) {
    while (!enclosing.empty() && !enclosing.back()->path.contains(grant.path))
      enclosing.pop_back();
    std::uint8_t before = enclosing.empty() ? 0 : enclosing.back()->rights;
    if (!enclosing.empty() && enclosing.back()->path != grant.path)
      before &= static_cast<std::uint8_t>(~Grant::RunFile);
    grant.rights |= before;
    if (holds(grant.rights, Grant::Write))
      grant.rights |= Grant::Read;
    enclosing.push_back(&grant);

    const auto gains = [&](unsigned wanted) {
      return holds(grant.rights, wanted) && !holds(before, wanted);
    };
    if (gains(Grant::Read))
      regions.read.push_back(grant);
    if (gains(Grant::Write))
      regions.write.push_back(grant);
    if (gains(Grant::Read | Grant::RunDir))
      regions.runDirs.push_back(grant);
    if (gains(Grant::Read | Grant::RunFile) && !holds(grant.rights, Grant::RunDir))
      regions.runFiles.push_back(grant);
  }
  return regions;
}

FoldedScopes::FoldedScopes(Fold fold, const std::vector<Grant>& scopes) : fold_(fold) {
  for (const Grant& scope : scopes)
    add(scope.path);
}

void FoldedScopes::add(const Path& scope) {
  scopes_[foldedPath(scope, fold_)] = true;
  empty_ = false;
}

bool FoldedScopes::covers(const Path& path) const {
  bool covered = false;
  scopes_.walk(foldedPath(path, fold_), [&](bool scope, bool) { covered = covered || scope; });
  return covered;
}

bool FoldedScopes::reachedThrough(const Path& path) const {
  return !empty_ && scopes_.find(foldedPath(path, fold_)) != nullptr;
}

Path foldedPath(const Path& path, Fold fold) {
  if (!fold)
    return path;
  std::string text;
  for (const std::string_view name : path.components())
    (text += '/') += fold(name);
  return Path::fromNormal(text).value_or(path);
}

NamePattern foldedPattern(NamePattern pattern, Fold fold) {
  if (fold)
    for (std::vector<std::string>* wildcards : {&pattern.names, &pattern.except})
      for (std::string& wildcard : *wildcards)
        wildcard = fold(wildcard);
  return pattern;
}

bool fitsBeneath(const NamePattern& pattern, const Path& under, const Path& path) {
  if (!under.contains(path))
    return false;
  std::string_view rest = path.text();
  for (rest.remove_prefix(under.isRoot() ? 0 : under.text().size()); rest.size() > 1;) {
    const std::size_t end = std::min(rest.find('/', 1), rest.size());
    if (pattern.fits(rest.substr(1, end - 1)))
      return true;
    rest.remove_prefix(end);
  }
  return false;
}

} // namespace ral
