#include "lowering/linux/plan/own_mounts.h"

#include "ir/policy/anchors.h"
#include "lowering/binding/tool_folders.h"

namespace ral {
namespace {

void showLinks(SiteTree& tree, const std::vector<Link>& links) {
  for (const Link& link : links)
    if (Site& site = tree.mark(link.at, Site::Shown); site.link.empty())
      site.link = link.text;
}

/// Makes another name for the home lead there, unless the sandbox has a use for that name.
void leadHome(SiteTree& tree, const BoundPolicy& bound, const Path& name, const Path& home) {
  if (name == home || name.isRoot())
    return;
  if (const Resolution found = bound.resolver().resolve(name); found.real == home)
    showLinks(tree, found.links);
  else if (found.links.empty() && !name.contains(home) && !home.contains(name) &&
           !(Path() / "tmp").contains(name) && !(Path() / "dev").contains(name) &&
           !tree.mark(name, 0).holds(Site::rights | Site::Shown))
    showLinks(tree, {{name, home.text()}});
}

} // namespace

Path ownHomePath(const Policy& policy) {
  const Path& home = policy.anchors[Anchor::Home];
  return home.isRoot() ? Path() / "tmp/.home" : home;
}

void planOwnHome(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
                 std::vector<Mount>& mounts) {
  const Policy& policy = bound.policy();
  const FileSystem& files = bound.resolver().files();
  const auto own = [&](const Path& at, std::string_view folder) -> Mount {
    if (!request.state)
      return {.kind = Mount::Kind::ScratchTree, .at = at, .own = true};
    return {.at = at, .text = (*request.state / folder).text(), .writable = true, .own = true};
  };
  const auto add = [&](const Path& at, std::string_view folder) {
    const Judge& judge = bound.judge();
    const bool noPoint = judge.decide(Operation::Read, at.parent()).supported() &&
                         files.status(at).kind != FileKind::Folder;
    if (noPoint || at.isRoot() || judge.decide(Operation::Write, at).supported())
      return;
    std::erase_if(mounts, [&](const Mount& mount) { return mount.at == at; });
    mounts.push_back(own(at, folder));
  };
  for (Mount& mount : mounts)
    if (mount.kind == Mount::Kind::ScratchTree && mount.at.text() == "/tmp")
      mount = own(mount.at, "tmp");
  const Path home = ownHomePath(policy);
  add(home, "home");

  for (const XdgFolder& folder : xdgFolders) {
    const Path usual = home / folder.underHome;
    Path at = policy.anchors[folder.anchor].isRoot() ? usual : policy.anchors[folder.anchor];
    if (const std::optional<Path> named = pathVariable(files, folder.variable)) {
      const Resolution found = bound.resolver().resolve(*named);
      showLinks(tree, found.links);
      at = found.real;
    }
    if (!home.contains(at) && !at.contains(home))
      add(at, tagOf(folder.anchor));
    else if (at != usual || !request.state) // A kept home has had the usual ones from the start.
      tree.mark(at, Site::Shown | Site::OwnFolder);
  }

  for (const ToolFolder& tool : movedToolFolders(bound)) {
    const auto covers = [&](const Path& folder) { return folder.contains(tool.place.real); };
    const auto isMounted = [&](const Mount& mount) {
      return mount.kind != Mount::Kind::Link && !mount.at.isRoot() && covers(mount.at);
    };
    if (std::ranges::any_of(mounts, isMounted) || std::ranges::any_of(copiedPlaces(bound), covers))
      continue;
    showLinks(tree, tool.place.links);
    add(tool.place.real, storedName(Path() / tool.usual, tool.usual));
  }

  // The JVM, for one, goes by the user database.
  for (const std::optional<Path>& name : {homeOf(files), request.listedHome})
    if (name)
      leadHome(tree, bound, *name, home);
  for (Seed& seed : seedsOf(bound))
    tree.mark(seed.at, Site::Shown).seed = std::move(seed.text);
}

void markCopies(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request) {
  for (const Path& place : copiedPlaces(bound))
    tree.mark(place, Site::Copy);
  for (const Path& place : request.uncopied)
    tree.mark(place, Site::Uncopied);
}

} // namespace ral
