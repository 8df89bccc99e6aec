#include "lowering/windows/plan/stamping.h"

#include "ir/base/text.h"
#include "ir/policy/regions.h"
#include "lowering/binding/admission.h"
#include "lowering/windows/plan/exclusion_check.h"
#include "lowering/windows/plan/ledger.h"

namespace ral::windows {
namespace {

std::string shown(const Path& path) {
  return printable(path.native(Target::Windows));
}

std::optional<Security> allowanceSecurity(Machine& machine, const Path& path) {
  std::optional<Security> security = machine.security(path);
  if (security && security->link)
    throw redirectedAllowance(path, path, Target::Windows);
  return security;
}

/// Whether the ACEs for `sid` give all of `wanted`: on the object, and on what inherits from it.
bool carries(const Dacl& dacl, std::string_view sid, const Ace& wanted) {
  Mask itself = 0;
  Mask beneath = 0;
  for (const Ace& ace : dacl) {
    if (!ace.allows || ace.sid != sid)
      continue;
    if ((ace.flags & Ace::InheritOnly) == 0)
      itself |= ace.mask;
    if ((ace.flags & (wanted.flags | Ace::NoPropagate)) == wanted.flags)
      beneath |= ace.mask;
  }
  return (itself & beneath & wanted.mask) == wanted.mask;
}

/// The changes of one launch. Each is entered in the ledger before any is made.
class Changes {
public:
  Changes(Machine& machine, Sha256 sha256)
      : machine_(machine), sha256_(sha256), ledger_(decodeLedger(machine.loadLedger())),
        saved_(ledger_) {}

  Ledger& ledger() { return ledger_; }

  void seal(const Path& path) {
    const std::optional<Security> security = allowanceSecurity(machine_, path);
    const auto known = ledger_.seals.find(path);
    if (security && (security->inherits || (known != ledger_.seals.end() && !known->second))) {
      ledger_.seals[path] = false;
      seals_.push_back(path);
    }
  }

  /// An ACE on the root of a tree proves nothing by itself, since its propagation may have been cut
  /// short.
  void stamp(const Stamp& stamp) {
    const std::optional<Security> security = allowanceSecurity(machine_, stamp.path);
    const Ace ace = stamp.ace(sha256_);
    if (!security || carries(security->dacl, allApplicationPackages, ace) ||
        (ledger_.stamps[stamp] && carries(security->dacl, ace.sid, ace)))
      return;
    ledger_.stamps[stamp] = false;
    stamps_.push_back(stamp);
  }

  void carryOut() {
    save();
    // Seals come first, so that no stamp passes into what they are to close.
    for (const Path& path : seals_) {
      machine_.seal(path);
      ledger_.seals[path] = true;
    }
    for (const Stamp& stamp : stamps_) {
      const Ace ace = stamp.ace(sha256_);
      machine_.addAce(stamp.path, ace);
      const std::optional<Security> security = machine_.security(stamp.path);
      if (security && !carries(security->dacl, ace.sid, ace))
        throw Error("the volume of " + shown(stamp.path) + " does not keep permissions");
      ledger_.stamps[stamp] = true;
    }
    save();
  }

private:
  void save() {
    if (ledger_ != saved_)
      machine_.saveLedger(encodeLedger(saved_ = ledger_));
  }

  Machine& machine_;
  Sha256 sha256_;
  Ledger ledger_, saved_;
  std::vector<Path> seals_;
  std::vector<Stamp> stamps_;
};

/// Erases each entry that `undo` deals with, and returns why the others stay.
template <class Entries, class Undo>
std::vector<std::string> undoEach(Entries& entries, Undo undo) {
  std::vector<std::string> failures;
  std::erase_if(entries, [&](const auto& entry) {
    try {
      undo(entry);
      return true;
    } catch (const Error& error) {
      failures.emplace_back(error.what());
      return false;
    }
  });
  return failures;
}

std::vector<std::string> removeLabels(Ledger& ledger, Machine& machine) {
  return undoEach(ledger.labels, [&](const auto& entry) {
    const std::optional<Security> security = machine.security(entry.first);
    if (security && security->labelled && !machine.removeLabel(entry.first))
      throw Error("cannot remove the label of " + shown(entry.first));
  });
}

/// What another policy's seal cuts off from this one's stamps needs a stamp of its own.
std::vector<Stamp> stampsPastSeals(const Carving& carving, const Ledger& ledger,
                                   const FileSystem& files) {
  FoldedScopes read(nullptr), written(nullptr), sealed(nullptr);
  for (const Stamp& stamp : carving.stamps)
    if (stamp.isWhole())
      (stamp.kind == StampKind::ReadWrite ? written : read).add(stamp.path);
  for (const Path& path : carving.seals)
    sealed.add(path);
  Resolver resolver(files);
  std::vector<Stamp> stamps;
  for (const auto& [path, complete] : ledger.seals) {
    const bool writes = written.covers(path) && !sealed.covers(path);
    if (!writes && !read.covers(path))
      continue;
    if (const Resolution found = resolver.resolve(path);
        found.links.empty() && found.status.kind != FileKind::Absent)
      stamps.push_back({path, writes ? StampKind::ReadWrite : StampKind::ReadOnly,
                        found.status.kind == FileKind::Folder});
  }
  return stamps;
}

std::vector<Path> floorOf(const BoundPolicy& bound) {
  std::vector<Path> floor;
  for (const Grant& grant : bound.grants())
    if (grant.basis == Grant::Basis::Floor)
      floor.push_back(grant.path);
  return floor;
}

/// Nothing if the permissions of `path` may not even be read.
std::optional<Security> securityIfShown(Machine& machine, const Path& path) {
  try {
    return machine.security(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

} // namespace

std::vector<Path> searchedFolders(Resolver& resolver) {
  std::vector<Path> folders;
  for (const Path& folder : resolver.searchPath())
    folders.push_back(resolver.resolve(folder).real);
  return folders;
}

std::vector<Stamp> closedFloorTo(const std::vector<Path>& places, const std::vector<Path>& floor,
                                 Machine& machine) {
  std::set<Path> way;
  for (const Path& place : places)
    for (const Path& root : floor)
      for (Path folder = place; root.contains(folder) && folder != root; folder = folder.parent())
        way.insert(folder);
  const Ace reading{.mask = right::readAndRun};
  std::vector<Stamp> stamps;
  for (const Path& folder : way) {
    const std::optional<Security> security = securityIfShown(machine, folder);
    if (security && !security->inherits && !security->link &&
        !carries(security->dacl, allApplicationPackages, reading))
      stamps.push_back({folder, StampKind::ReadOnly, true});
  }
  return stamps;
}

bool isInPlace(const Stamp& stamp, Machine& machine, Sha256 sha256) {
  const std::optional<Security> security = securityIfShown(machine, stamp.path);
  const Ace ace = stamp.ace(sha256);
  return security && (carries(security->dacl, allApplicationPackages, ace) ||
                      carries(security->dacl, ace.sid, ace));
}

void stampAll(const std::vector<Stamp>& stamps, Machine& machine, Sha256 sha256) {
  Changes changes(machine, sha256);
  for (const Stamp& stamp : stamps)
    changes.stamp(stamp);
  changes.carryOut();
}

Identity prepare(const Container& container, const BoundPolicy& bound, const Path& program,
                 Machine& machine, Sha256 sha256) {
  for (const Grant& grant : bound.grants())
    if (grant.basis == Grant::Basis::Rule && !bound.judge().onFloor(grant.path))
      allowanceSecurity(machine, grant.path);

  const FileSystem& files = bound.resolver().files();
  Changes changes(machine, sha256);
  std::set<std::string> capabilities(container.capabilities.begin(), container.capabilities.end());
  for (const Path& path : container.carving.seals)
    changes.seal(path);
  for (const Stamp& stamp : container.carving.stamps)
    changes.stamp(stamp);
  for (const Stamp& stamp : stampsPastSeals(container.carving, changes.ledger(), files))
    if (capabilities.insert(stamp.capability(sha256)).second)
      changes.stamp(stamp);

  // These are mostly an administrator's to make, and so in no ledger of this user's.
  const auto offer = [&](const Stamp& stamp) {
    if (isInPlace(stamp, machine, sha256))
      return true;
    const bool may = machine.mayChange(stamp.path);
    if (may)
      changes.stamp(stamp);
    return may;
  };
  std::ranges::for_each(container.ways, offer);
  std::vector<Path> places = searchedFolders(bound.resolver());
  places.push_back(program.parent());
  for (const Stamp& stamp : closedFloorTo(places, floorOf(bound), machine)) {
    capabilities.insert(stamp.capability(sha256));
    if (!offer(stamp) && stamp.path.contains(program) && !isInPlace({program}, machine, sha256))
      throw Error(shown(stamp.path) + " is closed to AppContainers, so " + shown(program) +
                  " cannot start\n  with it on PATH, run `ralrun --prepare` as an administrator");
  }

  changes.ledger().containers.insert(container.name);
  removeLabels(changes.ledger(), machine);
  changes.carryOut();
  Identity identity{.package = machine.registerContainer(container.name)};
  for (const std::string& capability : capabilities)
    identity.capabilities.push_back(capabilitySid(capability, sha256));
  checkExclusions(container.checks, identity, files, machine);
  return identity;
}

void retire(const std::string& container, const Path& home, Machine& machine) {
  Ledger ledger = decodeLedger(machine.loadLedger());
  machine.removeContainer(container);
  ledger.containers.erase(container);
  std::erase_if(ledger.stamps, [&](const auto& entry) { return home.contains(entry.first.path); });
  machine.saveLedger(encodeLedger(ledger));
}

std::vector<std::string> removeStamps(Machine& machine, Sha256 sha256) {
  Ledger ledger = decodeLedger(machine.loadLedger());
  std::vector<std::string> failures = removeLabels(ledger, machine);
  const auto undo = [&](auto& entries, auto each) {
    std::ranges::move(undoEach(entries, each), std::back_inserter(failures));
  };
  undo(ledger.stamps, [&](const auto& entry) {
    const Ace ace = entry.first.ace(sha256);
    const std::optional<Security> security = machine.security(entry.first.path);
    if (security && std::ranges::count(security->dacl, ace.sid, &Ace::sid) > 0)
      machine.removeAces(entry.first.path, ace);
  });
  undo(ledger.seals, [&](const auto& entry) {
    if (const std::optional<Security> security = machine.security(entry.first);
        security && !security->inherits)
      machine.unseal(entry.first);
  });
  undo(ledger.containers, [&](const std::string& name) {
    if (name.starts_with(containerPrefix))
      machine.removeContainer(name);
  });
  machine.saveLedger(encodeLedger(ledger));
  return failures;
}

} // namespace ral::windows
