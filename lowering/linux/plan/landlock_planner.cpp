#include "lowering/linux/plan/landlock_planner.h"

#include "lowering/linux/plan/supervision_planner.h"
#include "lowering/linux/plan/system_mounts.h"

namespace ral {
namespace {

/// Landlock can only allow, so a folder that holds an exclusion is allowed entry by entry.
class Carver {
public:
  struct Region {
    unsigned folderMark; ///< Allows a site and all beneath it.
    unsigned fileMark;   ///< Allows a site only if it is a file.
    unsigned excludedBy;
    std::uint64_t rights;
  };

  Carver(SiteTree& tree, Layout& layout, Region region)
      : tree_(tree), layout_(layout), region_(region) {}
  void carve() { visit(tree_.root(), Path(), false); }

private:
  void visit(Site& site, const Path& path, bool inherited) {
    const bool allowed = inherited || site.has(region_.folderMark);
    if (!allowed && !site.holds(region_.folderMark | region_.fileMark))
      return;
    const FileKind kind = tree_.kindOf(site, path);
    if (site.has(region_.excludedBy)) {
      if (kind == FileKind::File)
        layout_.unruled.push_back(path);
      return;
    }
    if (kind != FileKind::Folder) {
      if ((kind == FileKind::File || kind == FileKind::Other) &&
          (allowed || site.has(region_.fileMark)))
        layout_.landlockRules.push_back({path, region_.rights & landlock::onFiles});
      return;
    }
    if (allowed && !site.holds(region_.excludedBy)) {
      layout_.landlockRules.push_back({path, region_.rights});
      return;
    }
    if (allowed)
      tree_.addEntries(site, path, ~std::size_t{0});
    for (auto& [name, child] : site.children)
      visit(child, path / name, allowed);
  }

  SiteTree& tree_;
  Layout& layout_;
  Region region_;
};

/// Whether everything mounted beneath `site` may run.
bool runsThroughout(const Site& site, bool inherited) {
  const bool runs = inherited || site.has(Site::RunDir);
  if (site.has(Site::Hidden))
    return true;
  if (site.has(Site::NoExec) || (site.has(Site::Read) && !runs))
    return false;
  return std::ranges::all_of(site.children,
                             [&](const auto& child) { return runsThroughout(child.second, runs); });
}

void planRunning(SiteTree& tree, unsigned excludedBy, Layout& layout) {
  if (tree.root().has(Site::RunDir) && !tree.root().holds(excludedBy))
    return;
  layout.handledRights |= landlock::execute;
  Carver(tree, layout, {Site::RunDir, Site::RunFile, excludedBy, landlock::execute}).carve();
}

void allowMovesEverywhere(Layout& layout) {
  if (layout.handledRights == 0)
    return;
  layout.handledRights |= landlock::refer;
  layout.landlockRules.push_back({Path(), landlock::refer});
}

} // namespace

void planLandlockWithMounts(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
                            Layout& layout) {
  const bool native = request.engine == Engine::Native;
  planRunning(tree, native ? 0 : Site::NoExec, layout);
  if (layout.handledRights != 0 && (bound.privateScratch() & Grant::RunDir) != 0)
    for (const Mount& mount : layout.mounts)
      if ((mount.own || (mount.kind == Mount::Kind::ScratchTree && mount.at.text() == "/tmp")) &&
          (native || (mount.own && request.stages) ||
           runsThroughout(tree.mark(mount.at, 0), tree.root().has(Site::RunDir))))
        layout.landlockRules.push_back({mount.at, landlock::execute});

  if (bound.policy().restrictsFs) {
    layout.handledRights |= landlock::resolveUnix;
    for (const Mount& mount : layout.mounts)
      if (mount.writable) // A socket made inside needs no rule.
        layout.landlockRules.push_back({mount.at, landlock::resolveUnix});
  }
  allowMovesEverywhere(layout);
}

void planLandlockAlone(SiteTree& tree, const BoundPolicy& bound, Layout& layout) {
  const FileSystem& files = bound.resolver().files();
  const Path dev = Path() / "dev";
  for (const Path& device : allowedDevices(bound))
    tree.mark(device, Site::Read | Site::Write);
  for (const Path& device : withheldDevices(bound))
    if (files.status(device).kind != FileKind::Absent)
      tree.mark(device, Site::Hidden);
  for (const Path& folder : driverDescriptions(bound))
    tree.mark(folder, Site::Read);
  for (const std::string_view name : standardDevices)
    tree.mark(dev / name, Site::Read | Site::Write);
  tree.mark(Path() / "proc", Site::Read);

  superviseInWritableTrees(tree, layout.supervision);
  if (bound.policy().restrictsFs) {
    layout.handledRights = landlock::reading | landlock::writing;
    Carver(tree, layout, {Site::Read, 0, Site::Hidden, landlock::reading}).carve();
    Carver(tree, layout, {Site::Write, 0, Site::Hidden | Site::ReadOnly, landlock::writing})
        .carve();
  }
  planRunning(tree, Site::NoExec, layout);
  allowMovesEverywhere(layout);
}

Layout backstopOf(const Supervision& supervision, bool stopsTruncation) {
  const std::uint64_t withheld = landlock::writeFile | landlock::removeFolder |
                                 landlock::removeFile | landlock::make | landlock::refer |
                                 (stopsTruncation ? landlock::truncate : 0);
  Layout backstop;
  backstop.handledRights = withheld;
  for (const Path& folder : supervision.freeFolders)
    backstop.landlockRules.push_back({folder, withheld});
  return backstop;
}

} // namespace ral
