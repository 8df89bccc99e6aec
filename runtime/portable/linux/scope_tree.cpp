#include "runtime/portable/linux/scope_tree.h"

#include "runtime/portable/error.h"
#include "runtime/portable/text.h"

#include <set>

namespace ral {
namespace {

constexpr std::size_t longestPath = 4095;

} // namespace

ScopeTree::ScopeTree(const BoundPolicy& bound, const LinuxPlan& plan, const LayoutRequest& request)
    : files_(bound.resolver().files()) {
  root_.kind = FileKind::Folder;
  for (const Grant& grant : bound.grants())
    mark(grant.path,
         (grant.rights & Scope::rights) | (grant.basis == Grant::Basis::Floor ? Scope::Floor : 0));

  for (const auto& [rule, target] : bound.exclusions()) {
    const Rule& exclusion = bound.policy().rules[rule];
    if (!target.loops)
      markExclusion(exclusion.kind, target.real);
    // A veto follows the name wherever it leads, so its links need no keeping.
    if (!exclusion.name.empty())
      continue;
    const unsigned hides = exclusion.kind == RuleKind::Deny ? Scope::HiddenLink : 0;
    for (const Link& link : target.links)
      mark(link.at, Scope::ExclusionLink | hides).link = link.text;
  }
  for (const auto& [kind, alias] : request.aliases)
    markExclusion(kind, alias);
  markVetoes(bound, plan);
  refuseRedirection(root_, Path());

  const auto show = [&](const Link& link) {
    Scope& scope = mark(link.at, Scope::Shown);
    if (scope.link.empty())
      scope.link = link.text;
  };
  for (const FrozenLink& frozen : bound.policy().links)
    show(frozen.link);
  for (const Link& link : request.links)
    show(link);
}

Scope& ScopeTree::mark(const Path& path, unsigned marks) {
  if (path.text().size() > longestPath)
    throw Error("a path in the policy is longer than Linux allows: " +
                printable(path.text().substr(0, 80)) + "...");
  Scope* scope = &root_;
  for (const std::string_view name : path.components()) {
    scope->beneath |= marks;
    const auto known = scope->children.find(name);
    scope = known != scope->children.end() ? &known->second : &scope->children[std::string(name)];
  }
  scope->marks |= marks;
  return *scope;
}

void ScopeTree::markExclusion(RuleKind kind, const Path& path) {
  if (kind == RuleKind::Deny)
    mark(path, Scope::Hidden);
  else if (kind == RuleKind::DenyWrite)
    mark(path, Scope::ReadOnly);
  else if (kind == RuleKind::DenyRunDir || kindOf(mark(path, 0), path) != FileKind::Folder)
    mark(path, Scope::NoExec);
}

void ScopeTree::markVetoes(const BoundPolicy& bound, const LinuxPlan& plan) {
  std::set<std::string_view> names;
  for (const Rule& rule : bound.policy().rules)
    if (rule.kind == RuleKind::DenyRunName)
      names.insert(rule.name);
  if (names.empty())
    return;

  Resolver& resolver = bound.resolver();
  std::set<Path> folders;
  for (const Path& entry : resolver.searchPath())
    if (const Resolution folder = resolver.resolve(entry); folder.status.kind == FileKind::Folder)
      folders.insert(folder.real);
  for (const Grant& grant : bound.grants())
    if ((grant.rights & Grant::RunDir) != 0)
      folders.insert(grant.path);

  const auto veto = [&](const Path& file) {
    const Resolution found = resolver.resolve(file);
    if (found.status.kind == FileKind::File && names.contains(found.real.name()))
      mark(found.real, Scope::NoExec);
  };
  for (const Path& folder : folders) {
    // One listing is cheaper than many questions.
    if (const auto entries = names.size() > 32 ? files_.list(folder) : std::nullopt) {
      for (const FolderEntry& entry : *entries)
        if (names.contains(entry.name))
          veto(folder / entry.name);
    } else {
      for (const std::string_view name : names)
        veto(folder / name);
    }
  }
  for (const VetoedFile& file : plan.vetoed)
    veto(bound.policy().anchors[file.anchor] / file.subpath);
}

void ScopeTree::refuseRedirection(Scope& scope, const Path& path) const {
  if (!scope.holds(Scope::rights) || scope.has(Scope::Hidden))
    return;
  const FileKind kind = kindOf(scope, path);
  if (kind == FileKind::Link)
    throw Error(printable(path.text()) + " has become a link to " +
                printable(files_.linkText(path).value_or("")) +
                ", but the policy allows a real path there\n  remove the link, or check where it "
                "leads and build the artifact again");
  if (kind == FileKind::Folder)
    for (auto& [name, child] : scope.children)
      refuseRedirection(child, path / name);
}

FileKind ScopeTree::kindOf(Scope& scope, const Path& path) const {
  if (!scope.kind)
    scope.kind = files_.status(path).kind;
  return *scope.kind;
}

bool ScopeTree::addEntries(Scope& folder, const Path& path, std::size_t limit) const {
  const std::optional<std::vector<FolderEntry>> entries = files_.list(path);
  if (!entries || entries->size() > limit)
    return false;
  for (const FolderEntry& entry : *entries)
    folder.children[entry.name].kind = entry.kind;
  return true;
}

} // namespace ral
