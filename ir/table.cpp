#include "ir/table.h"

#include "ir/policy/regions.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <tuple>

namespace ral {
namespace {

auto identityOf(const Scope& scope) {
  static const NamePattern none;
  return std::tie(scope.path, scope.kind, scope.anchor, scope.pattern ? *scope.pattern : none);
}

bool precedes(const Scope& a, const Scope& b) {
  const std::strong_ordering order = identityOf(a) <=> identityOf(b);
  return order != 0 ? order < 0 : a.origin < b.origin;
}

void dropRepeats(std::vector<Scope>& sorted) {
  sorted.erase(std::ranges::unique(sorted, {}, identityOf).begin(), sorted.end());
}

std::vector<Scope> unite(const std::vector<Scope>& a, const std::vector<Scope>& b) {
  std::vector<Scope> united;
  united.reserve(a.size() + b.size());
  std::ranges::merge(a, b, std::back_inserter(united), precedes);
  dropRepeats(united);
  return united;
}

bool isSubtree(const Scope& scope) {
  return scope.kind == Scope::Kind::Everything || scope.kind == Scope::Kind::Subtree;
}

bool has(std::span<const Scope> sorted, const Path& path, Scope::Kind kind) {
  return std::ranges::any_of(std::ranges::equal_range(sorted, path, {}, &Scope::path),
                             [&](const Scope& scope) { return scope.kind == kind; });
}

bool covers(std::span<const Scope> sorted, const Path& request) {
  if (has(sorted, request, Scope::Kind::File))
    return true;
  for (Path path = request; !has(sorted, path, Scope::Kind::Subtree); path = path.parent())
    if (path.isRoot())
      return has(sorted, path, Scope::Kind::Everything);
  return true;
}

/// Those of `scopes` that `other` covers. Both are sorted, so one sweep finds them.
std::vector<Scope> coveredBy(const std::vector<Scope>& scopes, const std::vector<Scope>& other) {
  std::vector<Scope> kept;
  const Path* subtree = nullptr;
  const Path* file = nullptr;
  auto next = other.begin();
  for (const Scope& scope : scopes) {
    for (; next != other.end() && next->path <= scope.path; ++next) {
      if (!isSubtree(*next))
        file = &next->path;
      else if (!subtree || !subtree->contains(next->path))
        subtree = &next->path;
    }
    if ((subtree && subtree->contains(scope.path)) ||
        (!isSubtree(scope) && file && *file == scope.path))
      kept.push_back(scope);
  }
  return kept;
}

} // namespace

Table::Table(std::vector<Scope> allowed, std::vector<Scope> excluded)
    : allowed_(std::move(allowed)), excluded_(std::move(excluded)) {
  for (std::vector<Scope>* scopes : {&allowed_, &excluded_}) {
    if (!std::ranges::is_sorted(*scopes, precedes))
      std::ranges::sort(*scopes, precedes);
    dropRepeats(*scopes);
  }
}

Evidence Table::evidence(const Path& request) const {
  const auto matches = [&](const Scope& scope) {
    return scope.pattern && fitsBeneath(*scope.pattern, scope.path, request);
  };
  return {.supported = covers(allowed_, request),
          .excluded = covers(excluded_, request) || std::ranges::any_of(excluded_, matches) ||
                      has(excluded_, Path() / request.name(), Scope::Kind::FileName)};
}

Table join(const Table& a, const Table& b) {
  Table joined;
  joined.allowed_ = unite(a.allowed_, b.allowed_);
  joined.excluded_ = unite(a.excluded_, b.excluded_);
  return joined;
}

Table meet(const Table& a, const Table& b) {
  Table met;
  met.allowed_ = unite(coveredBy(a.allowed_, b.allowed_), coveredBy(b.allowed_, a.allowed_));
  met.excluded_ = unite(a.excluded_, b.excluded_);
  return met;
}

} // namespace ral
