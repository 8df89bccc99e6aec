#include "lowering/windows/plan/stamping.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"
#include "lowering/windows/plan/exclusion_check.h"
#include "lowering/windows/plan/ledger.h"

namespace ral::windows {
namespace {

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

struct Work {
  std::vector<Stamp> stamps;
  std::vector<Path> labels;
};

/// Enters what is left to do in `ledger`. An ACE on the root of a tree proves nothing by itself,
/// since its propagation may have been cut short.
Work outstanding(const std::vector<Stamp>& stamps, Ledger& ledger, Machine& machine,
                 Sha256 sha256) {
  Work work;
  for (const Stamp& stamp : stamps) {
    const std::optional<Security> security = allowanceSecurity(machine, stamp.path);
    if (!security)
      continue;
    const Ace ace = stamp.ace(sha256);
    if (!carries(security->dacl, allApplicationPackages, ace) &&
        !(ledger.stamps[stamp] && carries(security->dacl, ace.sid, ace))) {
      ledger.stamps[stamp] = false;
      work.stamps.push_back(stamp);
    }
    // A label that the ledger does not know of is someone else's, and stays.
    const auto label = ledger.labels.find(stamp.path);
    if (stamp.needsLabel() &&
        (!security->labelled || (label != ledger.labels.end() && !label->second))) {
      ledger.labels[stamp.path] = false;
      work.labels.push_back(stamp.path);
    }
  }
  return work;
}

void carryOut(const Work& work, Ledger& ledger, Machine& machine, Sha256 sha256) {
  for (const Stamp& stamp : work.stamps) {
    const Ace ace = stamp.ace(sha256);
    machine.addAce(stamp.path, ace);
    const std::optional<Security> security = machine.security(stamp.path);
    if (security && !carries(security->dacl, ace.sid, ace))
      throw Error("the volume of " + printable(stamp.path.native(Target::Windows)) +
                  " does not keep permissions");
    ledger.stamps[stamp] = true;
  }
  // A missing label can only take rights away, and owners often lack the right to set one.
  for (const Path& folder : work.labels) {
    if (machine.setLowLabel(folder, true))
      ledger.labels[folder] = true;
    else
      ledger.labels.erase(folder);
  }
}

/// Erases each entry that `undo` deals with.
template <class Entries, class Undo>
void undoEach(Entries& entries, std::vector<std::string>& failures, Undo undo) {
  std::erase_if(entries, [&](const auto& entry) {
    try {
      undo(entry);
      return true;
    } catch (const Error& error) {
      failures.emplace_back(error.what());
      return false;
    }
  });
}

} // namespace

Identity prepare(const Container& container, const BoundPolicy& bound, Machine& machine,
                 Sha256 sha256) {
  for (const Grant& grant : bound.grants())
    if (grant.basis == Grant::Basis::Rule && !bound.judge().onFloor(grant.path))
      allowanceSecurity(machine, grant.path);

  Ledger ledger = decodeLedger(machine.loadLedger());
  const Work work = outstanding(container.carving.stamps, ledger, machine, sha256);
  const bool hasWork = !work.stamps.empty() || !work.labels.empty();
  if (ledger.containers.insert(container.name).second || hasWork)
    machine.saveLedger(encodeLedger(ledger));

  Identity identity{.package = machine.registerContainer(container.name)};
  for (const std::string& capability : container.capabilities)
    identity.capabilities.push_back(capabilitySid(capability, sha256));
  if (hasWork) {
    carryOut(work, ledger, machine, sha256);
    machine.saveLedger(encodeLedger(ledger));
  }
  checkExclusions(container.checks, identity, bound.resolver().files(), machine);
  return identity;
}

std::vector<std::string> removeStamps(Machine& machine, Sha256 sha256) {
  Ledger ledger = decodeLedger(machine.loadLedger());
  std::vector<std::string> failures;
  undoEach(ledger.stamps, failures, [&](const auto& entry) {
    const std::string sid = entry.first.ace(sha256).sid;
    const std::optional<Security> security = machine.security(entry.first.path);
    if (security && std::ranges::count(security->dacl, sid, &Ace::sid) > 0)
      machine.removeAces(entry.first.path, sid);
  });
  undoEach(ledger.labels, failures, [&](const auto& entry) {
    const std::optional<Security> security = machine.security(entry.first);
    if (security && security->labelled && !machine.setLowLabel(entry.first, false))
      throw Error("cannot remove the label of " + printable(entry.first.native(Target::Windows)));
  });
  undoEach(ledger.containers, failures, [&](const std::string& name) {
    if (name.starts_with(containerPrefix))
      machine.removeContainer(name);
  });
  machine.saveLedger(encodeLedger(ledger));
  return failures;
}

} // namespace ral::windows
