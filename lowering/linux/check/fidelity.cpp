#include "lowering/linux/check/fidelity.h"

#include "lowering/linux/plan/system_mounts.h"

#include <set>

namespace ral {
namespace {

using enum Operation;

class Notes {
public:
  explicit Notes(const BoundPolicy& bound) : bound_(bound) {
    for (const Grant& grant : bound.grants())
      if (grant.basis == Grant::Basis::Rule)
        origins_[grant.path] = grant.origin;
  }

  void limit(std::string id, std::string message, std::optional<Origin> origin = {}) {
    notes_.push_back({Fidelity::DeclaredLimit, std::move(id), std::move(message), origin});
  }

  /// Cites the innermost allowance that covers `region`.
  void stricter(std::string id, const Path& region, const std::string& message,
                std::vector<Operation> operations) {
    std::optional<Origin> origin;
    origins_.walk(region, [&](std::optional<Origin> here, bool) { origin = here ? here : origin; });
    notes_.push_back({Fidelity::Stricter, std::move(id), region.text() + message, origin,
                      std::move(operations), region});
  }

  void addAbsent(const Layout& native) {
    std::set<Path> creatable;
    for (const Mount& allowance : native.creatable)
      creatable.insert(allowance.at);
    for (const Path& path : native.absent) {
      if (creatable.contains(path))
        stricter(
            "absent-allowance", path,
            " does not exist: the command can create it and any folder on the way, but not on the "
            "landlock engine",
            {});
      else
        stricter("absent-allowance", path,
                 " does not exist, and is shown from the first launch that finds it",
                 {Read, Write, Run});
    }
    for (const SupervisedName& hold : native.supervision.names)
      if (hold.kind == SupervisedName::Kind::NoExec &&
          bound_.resolver().files().status(hold.path).kind == FileKind::Absent &&
          !bound_.judge().decide(Run, hold.path / "beneath").excluded())
        stricter("absent-program", hold.path,
                 " is excluded as one program: nothing runs in a folder made there during a launch",
                 {Run});
    for (const Grant& grant : bound_.grants())
      if ((grant.rights & (Grant::RunDir | Grant::RunFile)) != 0 && !runs(native, grant))
        stricter("absent-program", grant.path,
                 " holds no program yet: one made during a launch runs from the next", {Run});
  }

  void addOwnTrees(const Layout& native, const Layout& bwrap) {
    std::set<Path> snapshots(native.snapshots.begin(), native.snapshots.end());
    snapshots.insert(bwrap.snapshots.begin(), bwrap.snapshots.end());
    for (const Path& folder : snapshots)
      stricter("folder-snapshot", folder,
               " holds an exclusion, so it shows only the entries that it had at launch",
               {Read, Run});

    for (const Path& place : native.uncopied)
      stricter("read-only-copy", place, " cannot be copied, and is only read", {});
    for (const Mount& mount : native.mounts)
      if (mount.copy == Mount::Copy::Top)
        stricter("read-only-copy", mount.at,
                 " is only read where there can be no overlay, as on the landlock engine", {});

    for (const Mount& mount : native.mounts)
      if (mount.kind == Mount::Kind::Seed && mount.makesPoint &&
          bound_.judge().permits(Read, mount.at))
        stricter("copied-file", mount.at, " is not shown itself: the own home has a copy", {Read});

    const auto isOwn = [&](const Path& path, bool itself) {
      return std::ranges::any_of(native.mounts, [&](const Mount& mount) {
        return mount.own && (itself ? mount.at == path : mount.at.contains(path));
      });
    };
    for (const Path& tree : native.privateTrees)
      if (bound_.judge().supportedRights(tree) & Grant::Read ||
          (grantsBeneath(tree) && !isOwn(tree, true)))
        stricter("private-tree", tree, " is the sandbox's own, not the host's", {Read, Write, Run});
    for (const Mount& mount : native.mounts)
      if (mount.noExec && !mount.own && isOwn(mount.at, false) &&
          !bound_.judge().decide(Run, mount.at).excluded()) {
        if (mount.folder)
          stricter("beneath-home", mount.at,
                   " may not run but lies in an own home that may, so no library loads from it",
                   {});
      } else if (mount.noExec && !mount.own && (Path() / "tmp").contains(mount.at) &&
                 !bound_.judge().decide(Run, mount.at).excluded())
        stricter("beneath-scratch", mount.at,
                 " may not run but lies beneath a /tmp that may: on the native engine no library "
                 "loads from it, and on the bwrap engine nothing in /tmp runs",
                 {});
  }

  void addLimits() {
    const Policy& policy = bound_.policy();
    if (policy.restrictsExec)
      limit("interpreters", "an allowed interpreter or loader runs any code that it can read");
    if (!bound_.exclusions().empty())
      limit("hard-links",
            "an existing hard link is a second name, which an exclusion does not cover");
    if (policy.restrictsFs)
      limit("sockets", "a service behind a reachable socket acts with its own authority");
    std::set<Origin> seen;
    for (const Rule& rule : policy.rules) {
      const bool ofRunning =
          rule.kind == RuleKind::DenyRunFile || rule.kind == RuleKind::DenyRunDir;
      if (!isExclusion(rule.kind) || !seen.insert(rule.origin).second)
        continue;
      if (rule.kind == RuleKind::DenyRunName)
        limit("veto", "a copy under another name in a writable and runnable folder escapes a veto",
              rule.origin);
      else if (ofRunning && bound_.judge().permits(Write, rule.path))
        limit("copies",
              "a copy of " + rule.path.text() +
                  " in a writable and runnable folder escapes "
                  "its exclusion",
              rule.origin);
      else if ((Path() / "proc").contains(rule.path))
        limit("own-proc",
              "the sandbox's /proc is its own, so " + rule.path.text() +
                  " is masked only if it is there at launch",
              rule.origin);
    }
  }

  std::vector<FidelityNote> take() { return std::move(notes_); }

private:
  bool runs(const Layout& native, const Grant& grant) const {
    const FileKind kind = bound_.resolver().files().status(grant.path).kind;
    return (native.handledRights & landlock::execute) == 0 || kind == FileKind::File ||
           (kind == FileKind::Folder && (grant.rights & Grant::RunDir) != 0) ||
           (bound_.judge().supportedRights(grant.path.parent()) & Grant::RunDir) != 0;
  }

  bool grantsBeneath(const Path& tree) const {
    return tree.name() != "tmp" && origins_.find(tree) != nullptr;
  }

  const BoundPolicy& bound_;
  PathTree<std::optional<Origin>> origins_;
  std::vector<FidelityNote> notes_;
};

} // namespace

std::vector<FidelityNote> linuxFidelity(const BoundPolicy& bound, const Layout& native,
                                        const Layout& bwrap) {
  Notes notes(bound);
  notes.addAbsent(native);
  notes.addOwnTrees(native, bwrap);
  notes.addLimits();
  std::vector<FidelityNote> all = notes.take();
  for (const Path& folder : driverDescriptions(bound))
    all.push_back({Fidelity::DeclaredLimit,
                   "gpu-descriptions",
                   "with the GPU, the command reads " + folder.text(),
                   {},
                   {Read},
                   folder});
  return all;
}

std::vector<FidelityNote> bwrapFidelity(const BoundPolicy& bound, const Layout& bwrap) {
  Notes notes(bound);
  if ((bwrap.handledRights & landlock::execute) == 0)
    return {};
  // Landlock can only allow, so a folder that holds an excluded program is allowed entry by entry.
  PathTree<bool> holdsExclusion;
  for (const LiveExclusion& exclusion : bound.exclusions())
    holdsExclusion[exclusion.target.real] = true;
  for (const Path& file : bwrap.unruled)
    holdsExclusion[file] = true;
  for (const Grant& grant : bound.grants())
    if ((grant.rights & Grant::RunDir) != 0 && holdsExclusion.find(grant.path) != nullptr)
      notes.stricter("beside-excluded-program", grant.path,
                     " holds an exclusion: a program made there runs from the next launch", {Run});
  return notes.take();
}

std::vector<std::string> rawCaveats(const BoundPolicy& bound, const Layout& bwrap) {
  const Policy& policy = bound.policy();
  std::vector<std::string> caveats;
  if (policy.restrictsExec)
    caveats.emplace_back("no `exec` rule is held: whatever can be read can be run");
  if (policy.field<LimitsField>().confines())
    caveats.emplace_back("no limit of time, memory or processes is held");
  for (const SupervisedName& name : bwrap.supervision.names) {
    const FileKind kind = bound.resolver().files().status(name.path).kind;
    if (name.pattern)
      caveats.push_back("no `match under " + name.path.text() + " is held");
    else if (kind == FileKind::Absent || kind == FileKind::Link)
      caveats.push_back("the excluded name " + name.path.text() +
                        (kind == FileKind::Link ? " is a link, and can be repointed"
                                                : " is absent, and can be created"));
  }
  if (!bwrap.supervision.names.empty())
    caveats.emplace_back("an excluded file that the host replaces is not masked again, and a "
                         "writable folder above one can be renamed");
  if (policy.confines())
    caveats.emplace_back(
        "paths are those of this moment: a link put on the way to one is followed, "
        "and other mounts of an excluded folder are not masked");
  return caveats;
}

} // namespace ral
