#include "ir/base/text.h"
#include "ir/completion/system_shell.h"
#include "ir/diagnostics/suggestion.h"
#include "ir/freezing/entry_freezer.h"
#include "ir/freezing/packages.h"
#include "ir/freezing/shell.h"

#include <algorithm>

namespace ral {

void EntryFreezer::freezeName(const std::string& name, Entry& entry) {
  entry.rule.name = name;
  if (!isExclusion(entry.rule.kind))
    return add(entry, Path());
  if (entry.into.builtIn)
    return freezeBuiltInVeto(entry);

  const std::optional<Resolution> found = resolver_.findProgram(name);
  if (!found && name.find('*') != std::string::npos)
    return report(entry, {Code::PatternInExclusion,
                          "names are literal, and no program is called '" + name +
                              "', so this would exclude nothing",
                          "list each name"});
  if (vetoesSh(name, found))
    report(entry, {Code::VetoCoversSh, "sh is " + name + " on this host, so this excludes sh too",
                   "make, configure and system() all need sh"});
  add(entry, Path());
}

void EntryFreezer::freezeBuiltInVeto(Entry& entry) {
  Rule& veto = entry.rule;
  if (mayBeSh(veto.name) && target_ != Target::Windows) {
    if (relocatable_)
      veto.yieldsToSh = true;
    else if (isSystemShell(veto.name, resolver_))
      return leftovers_.omissions.push_back(droppedVeto(veto));
  }
  add(entry, Path());
}

bool EntryFreezer::vetoesSh(const std::string& name, const std::optional<Resolution>& found) {
  if (name == "sh")
    return false;
  if (!filesBehindSh_)
    filesBehindSh_ = filesBehindSh(resolver_);
  return std::ranges::any_of(*filesBehindSh_, [&](const Path& file) {
    return file.name() == name || (found && found->real == file);
  });
}

void EntryFreezer::freezeSelector(const std::string& name, Entry& entry) {
  if (selectsUserFiles(name) && !isExclusion(entry.rule.kind))
    return freezeUserFiles(name, entry);
  const std::optional<std::vector<SelectedFolder>> locations = selectors_.locations(name);
  if (!locations) {
    const std::string near = nearest(name, selectorNames());
    return report(entry, {Code::UnknownSelector, "there is no selector `" + name,
                          near.empty() ? "name the folder with a place, such as `dir `home tools"
                                       : "did you mean `" + near + "?",
                          near.empty() ? "" : "`" + near});
  }

  std::set<Path> direct;
  std::vector<Resolution> onPath;
  for (const SelectedFolder& location : *locations) {
    Resolution found = staysAsWritten(location.anchor)
                           ? Resolution{location.position}
                           : resolve(location.anchor, location.position);
    // A relocatable stack keeps what is absent here, for the hosts that have it.
    if (found.status.kind != FileKind::Folder &&
        !(relocatable_ && found.status.kind != FileKind::File && !found.loops))
      continue;
    const bool repeats = direct.contains(found.real);
    if (found.links.empty() && !direct.insert(found.real).second)
      continue;
    entry.rule.anchor = location.anchor;
    if (isExclusion(entry.rule.kind)) {
      exclude(entry, location.position, found);
      continue;
    }
    std::optional<Objection> objection = checkBreadth(location, found.real);
    if (name == "path" && !objection && !repeats && !relocatable_)
      onPath.push_back(found);
    if (objection && found.links.empty()) {
      reportOnce(entry, std::move(*objection));
    } else if (LinkedAllowance* linked = allow(entry, std::move(found))) {
      linked->fromSelector = true;
      linked->repeats = repeats;
      linked->objection = std::move(objection);
    }
  }
  freezePackages(onPath, entry);
}

void EntryFreezer::freezePackages(const std::vector<Resolution>& folders, const Entry& entry) {
  Packages packages(anchors_, resolver_, written_);
  Entry part = entry;
  part.rule.anchor = Anchor::Root;
  for (Resolution& found : packages.behind(folders)) {
    part.rule.kind = found.status.kind == FileKind::Folder ? RuleKind::RunDir : RuleKind::RunFile;
    if (!isUtf8(found.real.text()))
      continue;
    if (LinkedAllowance* linked = allow(part, std::move(found)))
      linked->fromSelector = true;
  }
}

std::optional<Objection> EntryFreezer::checkBreadth(const SelectedFolder& location,
                                                    const Path& real) const {
  if (!real.contains(anchors_[Anchor::Home]))
    return std::nullopt;
  const std::string position = "'" + location.position.native(target_) + "'";
  const std::string reach =
      real == location.position ? "" : ", which leads to '" + real.native(target_) + "'";
  return Objection{Code::BroadVariable,
                   (location.variable.empty() ? "this selector" : location.variable) + " names " +
                       position + reach +
                       "; what may be run may be read, so that would expose the whole home folder",
                   location.variable.empty() ? "mend or remove the link"
                                             : "remove that folder from " + location.variable};
}

} // namespace ral
