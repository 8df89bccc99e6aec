#include "lowering/linux/plan/mount_planner.h"

namespace ral {
namespace {

using Kind = Mount::Kind;
using Exclusion = SupervisedName::Kind;

/// Beyond this many entries a folder's exclusion is masked and supervised, like one in a writable
/// folder. Bubblewrap's time grows with the square of its mounts.
std::size_t snapshotLimit(Engine engine) {
  return engine == Engine::Native ? 4096 : 256;
}

bool mayWrite(unsigned marks) {
  return (marks & Site::Write) != 0 && (marks & Site::ReadOnly) == 0;
}

/// Whether something is hidden beneath `site` in a folder that is as read-only as `site` is.
bool hidesInReadOnly(const Site& site, unsigned marks) {
  constexpr unsigned hides = Site::Hidden | Site::HiddenLink;
  return std::ranges::any_of(site.children, [&](const auto& entry) {
    const Site& child = entry.second;
    if (child.has(Site::Steady))
      return false;
    return child.has(hides) || (child.holds(hides) && !mayWrite(marks | child.marks) &&
                                hidesInReadOnly(child, marks | child.marks));
  });
}

} // namespace

MountPlanner::MountPlanner(SiteTree& tree, const BoundPolicy& bound, const LayoutRequest& request,
                           Layout& layout)
    : tree_(tree), bound_(bound), request_(request), engine_(request.engine), layout_(layout) {}

void MountPlanner::plan() {
  // Nothing is beneath the root yet, which to a site looks like a scratch tree.
  visit(tree_.root(), Path(), {.surface = Surface::Scratch});
}

void MountPlanner::visit(Site& site, const Path& path, const Context& above) {
  Context here = above;
  here.marks = (above.marks & (Site::Read | Site::Write | Site::RunDir | Site::ReadOnly |
                               Site::NoExec | Site::Copy)) |
               site.marks;
  here.snapshot = false;
  const bool readable = (here.marks & Site::Read) != 0;
  // A private tree shows only those of the host's files that a rule names.
  const bool shown =
      above.surface == Surface::Host || above.snapshot ||
      (readable && above.surface != Surface::Proc && site.has(Site::rights | Site::Start));
  if (!above.exists)
    site.kind = FileKind::Absent;

  if (site.has(Site::Hidden) || (shown && !site.systemMount && cannotBeSearched(site, path))) {
    placeHidden(site, path, above, shown);
  } else if (site.systemMount && site.systemMount->own) {
    placeOwnTree(site, path, above, here);
  } else if (site.seed && (above.surface == Surface::Own || above.surface == Surface::Sealed) &&
             (here.marks & Site::ReadOnly) == 0 && (!shown || (here.marks & Site::Copy) != 0)) {
    add({.kind = Kind::Seed, .at = path, .text = *site.seed, .folder = false}, above);
  } else if (site.systemMount) {
    placeSystemMount(site, path, above, here);
  } else if (above.surface == Surface::Proc) {
    visitChildren(site, path, here);
  } else if (!shown) {
    placeOnTheWay(site, path, above, here);
  } else if (const FileKind kind = tree_.kindOf(site, path); kind == FileKind::Link) {
    placeLink(site, path, above);
  } else if (kind == FileKind::Absent || kind == FileKind::Unknown) {
    placeAbsent(site, path, above, here);
  } else {
    placeHostFile(site, path, above, here);
  }
}

void MountPlanner::visitChildren(Site& site, const Path& path, const Context& here) {
  for (auto& [name, child] : site.children)
    visit(child, path / name, here);
}

/// An exclusion cannot be found in such a folder, and its owner could open it up from inside.
bool MountPlanner::cannotBeSearched(Site& site, const Path& path) {
  return site.holds(Site::exclusions) && tree_.kindOf(site, path) == FileKind::Folder &&
         std::ranges::any_of(site.children, [&](auto& entry) {
           return entry.second.holds(Site::exclusions) &&
                  tree_.kindOf(entry.second, path / entry.first) == FileKind::Unknown;
         });
}

void MountPlanner::placeSystemMount(Site& site, const Path& path, const Context& above,
                                    Context here) {
  Mount mount = *site.systemMount;
  here.noExec = mount.noExec = engine_ == Engine::Native && (here.marks & Site::NoExec) != 0;
  if (mount.kind == Kind::Bind) {
    here.surface = Surface::Host;
    here.replaceable = true;
    here.writable = mount.writable = mount.writable && mayWrite(here.marks);
    here.beneathWritable = here.writable;
    here.devices = mount.devices;
    here.marks |= Site::Read;
    add(mount, above);
    if (mount.text.empty() && mount.folder)
      visitChildren(site, path, here);
    return;
  }

  add(mount, above);
  if (mount.kind == Kind::Link || mount.kind == Kind::Seed)
    return;
  layout_.privateTrees.push_back(path);
  here.writable = here.replaceable = here.beneathWritable = false;
  here.devices = mount.kind == Kind::DeviceTree;
  here.surface = Surface::Proc;
  if (mount.kind == Kind::DeviceTree)
    here.surface = Surface::Sealed;
  if (mount.kind == Kind::ScratchTree) {
    here.surface = Surface::Scratch;
    here.underRunnableScratch =
        path.name() == "tmp" && (bound_.privateScratch() & Grant::RunDir) != 0;
  }
  visitChildren(site, path, here);
}

void MountPlanner::placeOwnTree(Site& site, const Path& path, const Context& above, Context here) {
  Mount mount = *site.systemMount;
  const bool runs = (bound_.privateScratch() & Grant::RunDir) != 0;
  here.underRunnableScratch |= runs;
  mount.noExec = !runs && (engine_ == Engine::Native || request_.stages);
  add(mount, above);
  layout_.privateTrees.push_back(path);
  here.surface = Surface::Own;
  here.ownTree = site.systemMount;
  if (request_.state)
    addPoint(OwnPoint::Kind::Loose, path, {}, here);
  here.writable = here.replaceable = here.beneathWritable = here.copied = false;
  here.exists = tree_.kindOf(site, path) == FileKind::Folder;
  // If all of the host's home is allowed, each of its entries is an allowed place.
  here.snapshot = (here.marks & Site::Read) != 0 && path.text() != "/tmp" &&
                  tree_.addEntries(site, path, ~std::size_t{0});
  if (here.snapshot)
    layout_.snapshots.push_back(path);
  visitChildren(site, path, here);
}

/// The command may fill a folder on the way to a mount, but not move it.
void MountPlanner::placeOwnFolder(Site& site, const Path& path, const Context& above,
                                  const Context& here) {
  const auto steps = [&] { return layout_.mounts.size() + layout_.ownPoints.size(); };
  const std::size_t before = steps();
  const std::size_t mounts = layout_.mounts.size();
  const std::size_t creatable = layout_.creatable.size();
  if (request_.state)
    addPoint(OwnPoint::Kind::Way, path, {}, above);
  else
    add({.kind = Kind::Folder, .at = path}, above);
  visitChildren(site, path, here);

  const bool awaits = layout_.creatable.size() > creatable;
  const bool idle = steps() == before + 1 && !site.has(Site::Start | Site::OwnFolder) && !awaits;
  const auto isMounted = [](const Mount& step) {
    return step.kind != Kind::Folder && step.kind != Kind::Link && step.kind != Kind::Seed;
  };
  if (idle && request_.state) {
    layout_.ownPoints.pop_back();
  } else if (idle) {
    layout_.mounts.pop_back();
  } else if (awaits ||
             std::any_of(layout_.mounts.begin() + mounts, layout_.mounts.end(), isMounted)) {
    if (!request_.state)
      layout_.mounts[mounts] = {.kind = Kind::ScratchTree, .at = path, .own = true};
  } else if (request_.state) {
    layout_.ownPoints[before - mounts].kind = OwnPoint::Kind::Loose;
  }
}

void MountPlanner::placeHidden(Site& site, const Path& path, const Context& above, bool shown) {
  if (!shown && !site.systemMount && above.surface != Surface::Proc)
    return;
  const FileKind kind = tree_.kindOf(site, path);
  if (kind != FileKind::Absent && kind != FileKind::Unknown)
    add({.kind = Kind::Mask, .at = path, .folder = kind == FileKind::Folder}, above);
  supervise(site.has(Site::Steady) ? Exclusion::ReadOnly : Exclusion::Hidden, path, above);
}

void MountPlanner::placeAbsent(Site& site, const Path& path, const Context& above, Context here) {
  if (above.surface == Surface::Own && !mayWrite(here.marks)) {
    if (site.has(Site::rights))
      layout_.absent.push_back(path);
    here.exists = false;
    placeOwnFolder(site, path, above, here);
    return;
  }
  here.exists = false;
  here.writable = mayWrite(here.marks);
  if (above.copied && !here.writable && (here.marks & Site::ReadOnly) == 0)
    here.writable = true;
  if (site.has(Site::rights) && (!above.writable || above.copied)) {
    layout_.absent.push_back(path);
    if (mayWrite(here.marks)) {
      if (above.surface == Surface::Own && request_.state)
        addPoint(OwnPoint::Kind::Vacant, path, {}, above);
      layout_.creatable.push_back(
          {.at = path, .makesPoint = false, .writable = true, .noExec = barsRunning(here)});
      here.surface = Surface::Host;
      here.replaceable = here.beneathWritable = true;
    }
  }
  if (above.writable && !here.writable)
    supervise(Exclusion::ReadOnly, path, above);
  if (site.has(Site::NoExec))
    supervise(Exclusion::NoExec, path, above);
  visitChildren(site, path, here);
}

void MountPlanner::placeLink(const Site& site, const Path& path, const Context& above) {
  if (above.surface != Surface::Host) {
    const std::string text = bound_.resolver().files().linkText(path).value_or(site.link);
    if (!text.empty())
      add({.kind = Kind::Link, .at = path, .text = text}, above);
  } else if (site.has(Site::HiddenLink) || (site.has(Site::ExclusionLink) && above.writable)) {
    supervise(Exclusion::Link, path, above);
  }
}

void MountPlanner::placeOnTheWay(Site& site, const Path& path, const Context& above, Context here) {
  if (!site.holds(Site::rights | Site::Shown))
    return;
  if (!site.link.empty() && !site.holds(Site::Read | Site::Start)) {
    add({.kind = Kind::Link, .at = path, .text = site.link}, above);
    return;
  }
  if (above.surface == Surface::Own) {
    placeOwnFolder(site, path, above, here);
    return;
  }
  const std::size_t mounts = layout_.mounts.size();
  const std::size_t creatable = layout_.creatable.size();
  openSealed(path, above, here);
  visitChildren(site, path, here);
  // A folder that leads to nothing is left out, and so is one that the command may yet make.
  const bool awaits =
      layout_.creatable.size() > creatable && tree_.kindOf(site, path) == FileKind::Folder;
  if (layout_.mounts.size() == mounts + 1 && !site.has(Site::Start) && !awaits)
    layout_.mounts.pop_back();
}

bool MountPlanner::placeSnapshot(Site& site, const Path& path, const Context& above, Context here) {
  if (here.writable || site.kind != FileKind::Folder || !hidesInReadOnly(site, here.marks) ||
      !tree_.addEntries(site, path, snapshotLimit(engine_)))
    return false;
  layout_.snapshots.push_back(path);
  if (above.writable)
    supervise(Exclusion::ReadOnly, path, above);
  if (site.has(Site::NoExec))
    supervise(Exclusion::NoExec, path, above);
  openSealed(path, above, here);
  here.snapshot = true;
  visitChildren(site, path, here);
  return true;
}

void MountPlanner::placeHostFile(Site& site, const Path& path, const Context& above, Context here) {
  here.exists = site.kind == FileKind::Folder;
  const Mount::Copy copy = copyAt(site, path, above, here.marks);
  here.copied = copy != Mount::Copy::None;
  here.writable = mayWrite(here.marks) || (here.copied && (here.marks & Site::ReadOnly) == 0);
  if (placeSnapshot(site, path, above, here))
    return;

  here.noExec = barsRunning(here);
  const bool onHost = above.surface == Surface::Host;
  const bool staysPut = site.has(Site::NoExec) && above.writable;
  if (!onHost || staysPut || here.writable != above.writable || here.noExec != above.noExec ||
      here.copied != above.copied) {
    add({.at = path,
         .folder = here.exists,
         .writable = here.writable,
         .noExec = here.noExec,
         .devices = here.devices && here.writable,
         .floor = site.has(Site::Floor) && !here.writable,
         .copy = copy},
        above);
    if (above.writable && !here.writable)
      supervise(Exclusion::ReadOnly, path, above);
    if (site.has(Site::NoExec))
      supervise(Exclusion::NoExec, path, above);
  } else if (here.writable && site.has(Site::RunDir) && (above.marks & Site::RunDir) == 0) {
    // Landlock refuses the command a move that would make a file runnable.
    layout_.supervision.raiseTo(Supervision::Level::Writes);
  }

  here.surface = Surface::Host;
  here.replaceable = true;
  here.beneathWritable |= here.writable;
  visitChildren(site, path, here);
}

Mount::Copy MountPlanner::copyAt(const Site& site, const Path& path, const Context& above,
                                 unsigned marks) {
  if ((marks & Site::Copy) == 0 || mayWrite(marks))
    return Mount::Copy::None;
  if (above.copied)
    return Mount::Copy::Within;
  if ((marks & Site::ReadOnly) != 0 || !(site.has(Site::Copy) || above.surface == Surface::Own))
    return Mount::Copy::None;
  if (site.kind == FileKind::Folder && request_.stages && !site.has(Site::Uncopied) &&
      !path.isRoot())
    return Mount::Copy::Top;
  layout_.uncopied.push_back(path);
  return Mount::Copy::None;
}

bool MountPlanner::barsRunning(const Context& here) const {
  // Landlock's rule on a runnable `/tmp` reaches everything mounted beneath it.
  const unsigned runs = here.exists ? Site::RunDir : Site::RunDir | Site::RunFile;
  const bool can = engine_ == Engine::Native || (here.ownTree && request_.stages);
  return can && ((here.marks & Site::NoExec) != 0 ||
                 (here.underRunnableScratch && (here.marks & runs) == 0));
}

void MountPlanner::openSealed(const Path& path, const Context& above, Context& here) {
  add({.kind = above.surface == Surface::Sealed ? Kind::Folder : Kind::SealedTree, .at = path},
      above);
  here.surface = Surface::Sealed;
  here.writable = false;
}

void MountPlanner::add(Mount mount, const Context& above) {
  const bool kept = above.surface == Surface::Own && request_.state;
  if (kept && (mount.kind == Kind::Link || mount.kind == Kind::Seed)) {
    addPoint(mount.kind == Kind::Link ? OwnPoint::Kind::Link : OwnPoint::Kind::Seed, mount.at,
             std::move(mount.text), above);
    return;
  }
  if (kept)
    addPoint(mount.folder ? OwnPoint::Kind::Folder : OwnPoint::Kind::File, mount.at, {}, above);
  mount.makesPoint = !kept && above.surface != Surface::Proc && above.surface != Surface::Host;
  layout_.mounts.push_back(std::move(mount));
}

void MountPlanner::addPoint(OwnPoint::Kind kind, const Path& path, std::string text,
                            const Context& above) {
  const Mount& tree = *above.ownTree;
  layout_.ownPoints.push_back(
      {kind, Path() / (Path() / tree.text).name() / path.relativeTo(tree.at), std::move(text)});
}

void MountPlanner::supervise(Exclusion kind, const Path& path, const Context& above) {
  // Other engines hold `exec` exclusions by Landlock, which gives a new file no rule.
  if (!above.replaceable ||
      (kind == Exclusion::NoExec && engine_ != Engine::Native && !above.beneathWritable))
    return;
  layout_.supervision.names.push_back({kind, path});
  if (above.beneathWritable)
    layout_.supervision.raiseTo(Supervision::Level::Writes);
}

} // namespace ral
