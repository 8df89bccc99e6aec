#include "lowering/macos/check/fidelity.h"

#include "ir/policy/regions.h"
#include "lowering/macos/plan/devices.h"
#include "lowering/macos/plan/patterns.h"
#include "lowering/macos/plan/pins.h"
#include "lowering/macos/plan/profile.h"

#include <map>

namespace ral::macos {
namespace {

using Notes = std::vector<FidelityNote>;
using enum Fidelity;
using enum Operation;

void noteFiles(Notes& notes) {
  notes.push_back({DeclaredLimit, "hard-links",
                   "Seatbelt matches paths, so a file is reached through any hard link that it "
                   "already has in an allowed folder"});
  for (const char* device : {"dev/fd", "dev/ptmx", "dev/tty"})
    notes.push_back({DeclaredLimit,
                     "terminals",
                     "/" + std::string(device) + " can always be read and written",
                     std::nullopt,
                     {Read, Write},
                     Path() / device});
  notes.push_back({Stricter,
                   "data-volume",
                   "/System/Volumes/Data, a second name for users' files, is closed to all but the "
                   "allowances that name it",
                   std::nullopt,
                   {Read, Write, Run},
                   dataVolume()});
  notes.push_back({Stricter,
                   "devices",
                   "/dev has only the usual devices and the command's own terminals, but for the "
                   "allowances that name it",
                   std::nullopt,
                   {Read, Write, Run},
                   deviceFolder()});
}

void notePins(Notes& notes, const BoundPolicy& bound) {
  for (const Pin& pin : pinsOf(bound, foldOf(Target::MacOS))) {
    if (pin.absent)
      notes.push_back({Stricter,
                       "pinned-absent",
                       pin.path.text() + " lies above an exclusion and cannot be created",
                       pin.origin,
                       {Write},
                       pin.path});
    else
      notes.push_back(
          {Stricter, "pinned",
           pin.path.text() + " lies above an exclusion and cannot be renamed or removed",
           pin.origin});
  }
}

void noteGitGuard(Notes& notes, const BoundPolicy& bound, const Rule& rule) {
  for (const Path& region : {rule.path / ".git", bound.policy().anchors[Anchor::Gitdir]})
    notes.push_back(
        {Stricter,
         "git-settings",
         "Git's settings cannot change, and no repository, submodule or worktree can be made",
         rule.origin,
         {Write},
         region});
  notes.push_back(
      {DeclaredLimit, "git-unvetted",
       "the index, the steps of an unfinished rebase, links in a repository, and a bare "
       "repository that is put together by hand are not guarded",
       rule.origin});
}

void notePatterns(Notes& notes, const BoundPolicy& bound) {
  for (const HeldPattern& held : heldPatternsOf(bound, foldOf(Target::MacOS))) {
    const Rule& rule = *held.rule;
    if (rule.kind == RuleKind::GuardGit) {
      noteGitGuard(notes, bound, rule);
      continue;
    }
    const std::vector operations =
        rule.kind == RuleKind::DenyMatch ? std::vector{Read, Write, Run} : std::vector{Write};
    if (held.fixesFolders)
      notes.push_back({Stricter, "pattern-folders",
                       "no folder beneath " + rule.path.text() + " can be made, renamed or removed",
                       rule.origin});
    for (const Path& tree : held.alsoUnder)
      notes.push_back({Stricter, "pattern-spreads",
                       "the names are also excluded beneath " + tree.text() +
                           ", to which a folder could be moved",
                       rule.origin, operations, tree});
    if (!rule.pattern.except.empty())
      notes.push_back({Stricter, "pattern-exceptions",
                       "what lies inside a folder with an excepted name stays excluded",
                       rule.origin, operations, rule.path});
  }
}

/// Seatbelt folds the names of allowances too, which shows wherever the rules spell one path twice.
void noteSpellings(Notes& notes, const BoundPolicy& bound) {
  notes.push_back({DeclaredLimit, "case-variants",
                   "on a case-sensitive volume an allowance also opens the other spellings of its "
                   "name"});
  const Fold fold = foldOf(Target::MacOS);
  std::map<Path, std::map<std::string, Origin>> lastNames; // By folded path.
  for (const Rule& rule : bound.policy().rules)
    for (Path path = rule.path; !path.isRoot(); path = path.parent())
      lastNames[foldedPath(path, fold)].emplace(path.name(), rule.origin);

  std::map<std::string, std::map<std::string, Origin>> vetoes; // They are names in every folder.
  for (const Rule& rule : bound.policy().rules)
    if (rule.kind == RuleKind::DenyRunName)
      vetoes[fold(rule.name)].emplace(rule.name, rule.origin);

  std::map<Path, Origin> variants;
  for (const Grant& grant : bound.grants())
    for (Path path = grant.path; !path.isRoot(); path = path.parent())
      for (const auto* names : {&lastNames[foldedPath(path, fold)], &vetoes[fold(path.name())]})
        for (const auto& [name, origin] : *names)
          if (name != path.name())
            variants.emplace(path.parent() / name, origin);
  for (const auto& [path, origin] : variants)
    notes.push_back({DeclaredLimit,
                     "case-variants",
                     path.text() + " also gets what is allowed under its other spellings",
                     origin,
                     {Read, Write, Run},
                     path});
}

void noteHosts(Notes& notes, const Policy& policy) {
  const auto net = policy.field<NetField>();
  if (net.isOpen())
    return;
  const Origin origin = net.offline         ? *net.offline
                        : net.lists.empty() ? net.exclusions.front().origin
                                            : net.lists.front().origin;
  if (!net.needsGateway()) {
    notes.push_back({Stricter, "loopback", "offline closes loopback too", origin});
    return;
  }
  notes.push_back({Stricter, "proxy-only",
                   "only clients that follow the proxy variables, and check certificates "
                   "themselves, reach a host",
                   origin});
  notes.push_back({Stricter, "loopback",
                   "the command can listen on no port, not even a published one", origin});
  if (!directPortsOf(policy).empty())
    notes.push_back({DeclaredLimit, "local-addresses",
                     "a `local port is also open at this machine's other addresses", origin});
}

void noteTimeLimit(Notes& notes, const Policy& policy) {
  if (const auto limits = policy.field<LimitsField>(); limits[Resource::Time])
    notes.push_back({DeclaredLimit, "fast-forks",
                     "the sandbox's processes are listed and then ended, so one that keeps forking "
                     "and exiting may outrun the time limit",
                     limits[Resource::Time]->origin});
}

void noteServices(Notes& notes) {
  notes.push_back({Stricter, "system-services",
                   "the keychain, the pasteboard, Launch Services and Unix sockets outside "
                   "writable folders are closed"});
  notes.push_back({DeclaredLimit, "process-arguments",
                   "the arguments and environment of the user's other processes may be readable"});
}

} // namespace

std::vector<FidelityNote> fidelityOf(const BoundPolicy& bound) {
  const Policy& policy = bound.policy();
  Notes notes;
  if (!policy.confines())
    return notes;
  noteServices(notes);
  noteHosts(notes, policy);
  noteTimeLimit(notes, policy);
  noteSpellings(notes, bound);
  if (policy.restrictsFs) {
    noteFiles(notes);
    notePins(notes, bound);
    notePatterns(notes, bound);
  }
  if (policy.restrictsExec)
    notes.push_back({DeclaredLimit, "interpreters",
                     "an allowed interpreter runs any readable script, and where writing and "
                     "running overlap a renamed copy evades a veto"});
  return notes;
}

} // namespace ral::macos
