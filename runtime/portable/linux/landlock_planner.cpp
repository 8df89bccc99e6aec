#include "runtime/portable/linux/landlock_planner.h"

#include "runtime/portable/error.h"
#include "runtime/portable/linux/fixtures.h"
#include "runtime/portable/text.h"

namespace ral {
namespace {

/// Landlock can only allow, so a folder that holds an exclusion is allowed entry by entry.
class Carver {
public:
  struct Region {
    unsigned folderMark; ///< Allows a scope and all beneath it.
    unsigned fileMark;   ///< Allows a scope only if it is a file.
    unsigned excludedBy;
    std::uint64_t rights;
  };

  Carver(ScopeTree& tree, Layout& layout, Region region)
      : tree_(tree), layout_(layout), region_(region) {}
  void carve() { visit(tree_.root(), Path(), false); }

private:
  void visit(Scope& scope, const Path& path, bool inherited) {
    const bool allowed = inherited || scope.has(region_.folderMark);
    if (!allowed && !scope.holds(region_.folderMark | region_.fileMark))
      return;
    const FileKind kind = tree_.kindOf(scope, path);
    if (scope.has(region_.excludedBy)) {
      if (kind == FileKind::File)
        layout_.unruled.push_back(path);
      return;
    }
    if (kind != FileKind::Folder) {
      if ((kind == FileKind::File || kind == FileKind::Other) &&
          (allowed || scope.has(region_.fileMark)))
        layout_.landlockRules.push_back({path, region_.rights & landlock::onFiles});
      return;
    }
    if (allowed && !scope.holds(region_.excludedBy)) {
      layout_.landlockRules.push_back({path, region_.rights});
      return;
    }
    if (allowed)
      tree_.addEntries(scope, path, ~std::size_t{0});
    for (auto& [name, child] : scope.children)
      visit(child, path / name, allowed);
  }

  ScopeTree& tree_;
  Layout& layout_;
  Region region_;
};

/// Whether everything mounted beneath `scope` may run.
bool runsThroughout(const Scope& scope, bool inherited) {
  const bool runs = inherited || scope.has(Scope::RunDir);
  if (scope.has(Scope::Hidden))
    return true;
  if (scope.has(Scope::NoExec) || (scope.has(Scope::Read) && !runs))
    return false;
  return std::ranges::all_of(scope.children,
                             [&](const auto& child) { return runsThroughout(child.second, runs); });
}

void planRunning(ScopeTree& tree, unsigned excludedBy, Layout& layout) {
  if (tree.root().has(Scope::RunDir) && !tree.root().holds(excludedBy))
    return;
  layout.handledRights |= landlock::execute;
  Carver(tree, layout, {Scope::RunDir, Scope::RunFile, excludedBy, landlock::execute}).carve();
}

void allowMovesEverywhere(Layout& layout) {
  if (layout.handledRights == 0)
    return;
  layout.handledRights |= landlock::refer;
  layout.landlockRules.push_back({Path(), landlock::refer});
}

void refuseExclusionInWritable(const Scope& scope, const Path& path, bool writable) {
  constexpr unsigned guarded = Scope::Hidden | Scope::ReadOnly;
  if (writable && scope.has(guarded | Scope::ExclusionLink))
    throw Error("the landlock engine cannot protect " + printable(path.text()) +
                " inside a writable folder\n  use another engine, or move it out of that folder");
  if (!scope.has(guarded))
    for (const auto& [name, child] : scope.children)
      refuseExclusionInWritable(child, path / name, writable || scope.has(Scope::Write));
}

} // namespace

void planLandlockWithMounts(ScopeTree& tree, const BoundPolicy& bound, Engine engine,
                            Layout& layout) {
  const bool native = engine == Engine::Native;
  planRunning(tree, native ? 0 : Scope::NoExec, layout);
  const Path tmp = Path() / "tmp";
  const Scope& scratch = tree.mark(tmp, 0);
  if (layout.handledRights != 0 && scratch.fixture &&
      (bound.privateScratch() & Grant::RunDir) != 0 &&
      (native || runsThroughout(scratch, tree.root().has(Scope::RunDir))))
    layout.landlockRules.push_back({tmp, landlock::execute});

  // The supervisor answers "continue" where it does not act, and Landlock then has the last word.
  const std::uint64_t supervised = (layout.guardsCreation ? landlock::make : 0) |
                                   (layout.guardsRemoval ? landlock::removeFile : 0);
  const std::uint64_t sockets = bound.policy().restrictsFs ? landlock::resolveUnix : 0;
  layout.handledRights |= supervised | sockets;
  for (const Mount& mount : layout.mounts) {
    if (!mount.writable && mount.kind != Mount::Kind::ScratchTree)
      continue;
    const bool unguarded = mount.folder && !tree.mark(mount.at, 0).holds(Scope::exclusions);
    // A socket made inside needs no rule.
    const std::uint64_t rights = (unguarded ? supervised : 0) | (mount.writable ? sockets : 0);
    if (rights != 0)
      layout.landlockRules.push_back({mount.at, rights});
  }
  allowMovesEverywhere(layout);
}

void planLandlockAlone(ScopeTree& tree, const BoundPolicy& bound, Layout& layout) {
  const FileSystem& files = bound.resolver().files();
  const Path dev = Path() / "dev";
  const bool gpu = !bound.policy().gpuWithheld();
  for (const Path& device : gpuDevices(files)) {
    if (gpu)
      tree.mark(device, Scope::Read | Scope::Write);
    else if (files.status(device).kind != FileKind::Absent)
      tree.mark(device, Scope::Hidden);
  }
  if (gpu)
    for (const Path& folder : gpuDescriptions(files))
      tree.mark(folder, Scope::Read);
  for (const std::string_view name : standardDevices)
    tree.mark(dev / name, Scope::Read | Scope::Write);
  tree.mark(Path() / "proc", Scope::Read);

  refuseExclusionInWritable(tree.root(), Path(), false);
  if (bound.policy().restrictsFs) {
    layout.handledRights = landlock::reading | landlock::writing;
    Carver(tree, layout, {Scope::Read, 0, Scope::Hidden, landlock::reading}).carve();
    Carver(tree, layout, {Scope::Write, 0, Scope::Hidden | Scope::ReadOnly, landlock::writing})
        .carve();
  }
  planRunning(tree, Scope::NoExec, layout);
  allowMovesEverywhere(layout);
}

} // namespace ral
