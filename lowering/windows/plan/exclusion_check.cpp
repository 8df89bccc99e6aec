#include "lowering/windows/plan/exclusion_check.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

#include <set>

namespace ral::windows {
namespace {

std::string shown(const Path& path) {
  return printable(path.native(Target::Windows));
}

/// Any allow ACE for one of the container's SIDs counts, whatever the user's own rights are, so
/// this refuses wherever the kernel's access check would grant.
class Inspector {
public:
  Inspector(const Identity& identity, const FileSystem& files, Machine& machine)
      : sids_(identity.capabilities.begin(), identity.capabilities.end()), files_(files),
        machine_(machine) {
    sids_.insert(identity.package);
    sids_.emplace(allApplicationPackages);
    sids_.emplace(allRestrictedPackages);
  }

  void inspect(const Check& check) {
    if (!inspectTree(check.path, files_.status(check.path).kind, check.forbidden))
      inspectInheritance(check);
  }

private:
  /// False if `path` is absent.
  bool inspectTree(const Path& path, FileKind kind, Mask forbidden) {
    const std::optional<Security> security = machine_.security(path);
    if (!security)
      return false;
    for (const Ace& ace : security->dacl)
      refuseIfGranted(ace, forbidden, path);
    if (kind != FileKind::Folder || security->link)
      return true;
    const std::optional<std::vector<FolderEntry>> entries = files_.list(path);
    if (!entries)
      throw Error("cannot list " + shown(path) + " to check that it is excluded");
    for (const FolderEntry& entry : *entries)
      inspectTree(path / entry.name, entry.kind, forbidden);
    return true;
  }

  /// What an absent name would inherit, were it made during the launch.
  void inspectInheritance(const Check& check) {
    for (Path above = check.path.parent(); !above.isRoot(); above = above.parent()) {
      if (const std::optional<Security> security = machine_.security(above)) {
        for (const Ace& ace : security->dacl)
          if ((ace.flags & wholeTree) != 0)
            refuseIfGranted(ace, check.forbidden, check.path);
        return;
      }
    }
  }

  void refuseIfGranted(const Ace& ace, Mask forbidden, const Path& path) const {
    if (ace.allows && (ace.mask & forbidden) != 0 && sids_.contains(ace.sid))
      throw Error(shown(path) + " is excluded, but its permissions open it to the command (" +
                  ace.sid + "). A file keeps them when it is moved or hard-linked: replace it " +
                  "with a copy, or reset them with icacls");
  }

  std::set<std::string> sids_;
  const FileSystem& files_;
  Machine& machine_;
};

} // namespace

void checkExclusions(const std::vector<Check>& checks, const Identity& identity,
                     const FileSystem& files, Machine& machine) {
  Inspector inspector(identity, files, machine);
  for (const Check& check : checks)
    inspector.inspect(check);
}

} // namespace ral::windows
