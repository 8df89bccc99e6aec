#include "lowering/linux/plan/site_tree.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

#include <set>

namespace ral {
namespace {

constexpr std::size_t longestPath = 4095;

} // namespace

SiteTree::SiteTree(const BoundPolicy& bound, const LinuxPlan& plan, const LayoutRequest& request)
    : files_(bound.resolver().files()) {
  root_.kind = FileKind::Folder;
  for (const Grant& grant : bound.grants())
    mark(grant.path,
         (grant.rights & Site::rights) | (grant.basis == Grant::Basis::Floor ? Site::Floor : 0));

  for (const auto& [rule, target] : bound.exclusions()) {
    const Rule& exclusion = bound.policy().rules[rule];
    if (!target.loops)
      markExclusion(exclusion.kind, target.real);
    // A veto follows the name wherever it leads, so its links need no keeping.
    if (!exclusion.name.empty())
      continue;
    const unsigned hides = exclusion.kind == RuleKind::Deny ? Site::HiddenLink : 0;
    for (const Link& link : target.links)
      mark(link.at, Site::ExclusionLink | hides).link = link.text;
  }
  for (const LiveExclusion& pattern : bound.patterns())
    for (const Link& link : pattern.target.links)
      mark(link.at, Site::ExclusionLink).link = link.text;
  for (const auto& [rule, alias] : request.aliases)
    if (const RuleKind kind = bound.policy().rules[rule].kind; !isPattern(kind))
      markExclusion(kind, alias);
  for (const Path& gap : bound.floorGaps())
    mark(gap, Site::Hidden | Site::Steady);
  markVetoes(bound, plan);
  refuseRedirection(root_, Path());

  const auto show = [&](const Link& link) {
    Site& site = mark(link.at, Site::Shown);
    if (site.link.empty())
      site.link = link.text;
  };
  for (const FrozenLink& frozen : bound.policy().links)
    show(frozen.link);
  for (const Link& link : request.links)
    show(link);
}

Site& SiteTree::mark(const Path& path, unsigned marks) {
  if (path.text().size() > longestPath)
    throw Error("a path in the policy is longer than Linux allows: " +
                printable(path.text().substr(0, 80)) + "...");
  Site* site = &root_;
  for (const std::string_view name : path.components()) {
    site->beneath |= marks;
    const auto known = site->children.find(name);
    site = known != site->children.end() ? &known->second : &site->children[std::string(name)];
  }
  site->marks |= marks;
  return *site;
}

void SiteTree::markExclusion(RuleKind kind, const Path& path) {
  if (kind == RuleKind::Deny)
    mark(path, Site::Hidden);
  else if (kind == RuleKind::DenyWrite)
    mark(path, Site::ReadOnly);
  else if (kind == RuleKind::DenyRunDir || kindOf(mark(path, 0), path) != FileKind::Folder)
    mark(path, Site::NoExec);
}

void SiteTree::markVetoes(const BoundPolicy& bound, const LinuxPlan& plan) {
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
      mark(found.real, Site::NoExec);
  };
  const bool many = names.size() > 32;
  for (const Path& folder : folders) {
    // One listing is cheaper than many questions, and an absent folder needs neither.
    if (const auto entries = many ? files_.list(folder) : std::nullopt) {
      for (const FolderEntry& entry : *entries)
        if (names.contains(entry.name))
          veto(folder / entry.name);
    } else if (!many || files_.status(folder).kind == FileKind::Folder) {
      for (const std::string_view name : names)
        veto(folder / name);
    }
  }
  for (const Grant& grant : bound.grants())
    if ((grant.rights & Grant::RunFile) != 0 && names.contains(grant.path.name()))
      veto(grant.path);
  for (const VetoedFile& file : plan.vetoed)
    veto(bound.policy().anchors[file.anchor] / file.subpath);
}

void SiteTree::refuseRedirection(Site& site, const Path& path) const {
  if (!site.holds(Site::rights) || site.has(Site::Hidden))
    return;
  const FileKind kind = kindOf(site, path);
  if (kind == FileKind::Link)
    throw Error(printable(path.text()) + " has become a link to " +
                printable(files_.linkText(path).value_or("")) +
                ", but the policy allows a real path there\n  remove the link, or check where it "
                "leads and build the artifact again");
  if (kind == FileKind::Folder)
    for (auto& [name, child] : site.children)
      refuseRedirection(child, path / name);
}

FileKind SiteTree::kindOf(Site& site, const Path& path) const {
  if (!site.kind)
    site.kind = files_.status(path).kind;
  return *site.kind;
}

bool SiteTree::addEntries(Site& folder, const Path& path, std::size_t limit) const {
  const std::optional<std::vector<FolderEntry>> entries = files_.list(path);
  if (!entries || entries->size() > limit)
    return false;
  for (const FolderEntry& entry : *entries)
    folder.children[entry.name].kind = entry.kind;
  return true;
}

} // namespace ral
