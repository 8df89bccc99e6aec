#include "tools/ralc/suggest/suggestion.h"

#include "ir/base/path_tree.h"
#include "ir/policy/spelling.h"
#include "tools/ralc/suggest/hosts.h"
#include "tools/ralc/suggest/passing_names.h"
#include "tools/ralc/suggest/territory.h"
#include "tools/ralc/suggest/variables.h"

#include <algorithm>
#include <map>

namespace ral {
namespace {

/// The paths to allow for one operation, each marked true if it is a folder.
using Needs = std::map<Path, bool>;

struct AllNeeds {
  Needs read, copy, write, socket, run;
  std::set<std::string_view> selectors;
};

bool isPublicKey(const Refusal& refusal) {
  return refusal.missing == Operation::Read && !refusal.folder && refusal.subject.ends_with(".pub");
}

/// What allowing the request could break, or why it would not help the next run.
std::string drawbackOf(const Refusal& refusal, const Path& path, bool succeeded,
                       const Territory& territory) {
  const bool temporary = territory.isTemporary(path);
  const bool writes = refusal.missing == Operation::Write;
  if (temporary && !refusal.socket && (refusal.folder || writes))
    return "the host's would cover what the command keeps in its own /tmp";
  const std::vector<std::string_view> names = path.components();
  if (temporary
          ? std::ranges::any_of(names, isOneOffName)
          : writes && isOneOffName((refusal.socket ? path : territory.toolFolder(path)).name()))
    return "its name is temporary, and the next run will use another";
  if (succeeded && (temporary || refusal.own || refusal.socket || (Path() / "sys").contains(path)))
    return "the command succeeded without the host's, and might not with it";
  return {};
}

std::string obstacleTo(const Refusal& refusal, bool succeeded, const Territory& territory) {
  if (refusal.excluded)
    return refusal.cause + "; no allowance overrides that";
  const std::optional<Path> path = Path::parse(refusal.subject);
  if (refusal.lossy || !path)
    return "a profile cannot spell its name";
  if (std::string objection = territory.objection(*path);
      !objection.empty() && !isPublicKey(refusal))
    return refusal.socket ? "the service behind this socket acts with your authority" : objection;
  if (!refusal.missing || !refusal.missingInBase)
    return refusal.cause + "; an extension widens only the base";
  return drawbackOf(refusal, *path, succeeded, territory);
}

/// The selector that mends it better than its path would: that also brings the files which the
/// settings include, and leaves their tokens out. Empty if there is none, or it has not helped.
std::string_view selectorFor(const Refusal& refusal, const Profile& fragment,
                             const Territory& territory) {
  if (!refusal.own || refusal.missing != Operation::Read || !refusal.missingInBase)
    return {};
  const std::string_view selector = territory.selectorOf(Path() / refusal.subject);
  const bool tried =
      fragment.fs && std::ranges::count(fragment.fs->read, selector, &Place::selector) > 0;
  return tried ? std::string_view() : selector;
}

/// Gives a tool's cache one line, rather than one for each file.
class UnmendedPaths {
public:
  explicit UnmendedPaths(const Territory& territory) : territory_(territory) {}

  void add(const Refusal& refusal, std::string reason) {
    groups_[{refusal.operation, std::move(reason), territory_.toolFolder(Path() / refusal.subject)}]
        .insert(refusal.subject);
  }

  void addTo(std::set<Unmended>& unmended) const {
    constexpr std::size_t mostLines = 3;
    for (const auto& [key, subjects] : groups_) {
      const auto& [operation, reason, folder] = key;
      if (subjects.size() > mostLines)
        unmended.insert(
            {operation + " " + std::to_string(subjects.size()) + " paths in " + folder.text(),
             reason});
      else
        for (const std::string& subject : subjects)
          unmended.insert({operation + " " + subject, reason});
    }
  }

private:
  const Territory& territory_;
  std::map<std::tuple<std::string, std::string, Path>, std::set<std::string>> groups_;
};

/// Allowing a path shows the folders above it, which is all that walking there needs of them.
bool isOnTheWay(const Refusal& refusal, const std::set<Path>& subjects) {
  const Path folder = Path() / refusal.subject;
  const auto deeper = subjects.upper_bound(folder);
  return refusal.operation == "read" && !refusal.excluded && deeper != subjects.end() &&
         folder.contains(*deeper);
}

void addNeed(AllNeeds& needs, const Refusal& refusal, Operation operation,
             const Territory& territory) {
  const Path asked = Path() / refusal.subject;
  Path path = refusal.socket ? asked : territory.packageOf(asked, refusal.folder, operation);
  // Files get temporary names and are replaced by renaming, so writing one takes its folder.
  if (operation == Operation::Write && path == asked && !refusal.folder && !refusal.socket &&
      territory.toolFolder(path) != path)
    path = path.parent();
  const bool folder = refusal.folder || path != asked;
  // Merely showing the host's there would take away the writing that the command has now.
  // A commit to a copy would never reach the repository.
  const bool copies = refusal.own && !refusal.socket && !territory.isTemporary(path) &&
                      !territory.isInRepository(path);
  if (operation == Operation::Run)
    needs.run[path] |= folder;
  if (copies && (operation != Operation::Run || folder))
    needs.copy[path] |= folder;
  else if (operation != Operation::Run)
    (refusal.socket                  ? needs.socket
     : operation == Operation::Write ? needs.write
                                     : needs.read)[path] |= folder;
}

/// Joins the needs in each tool's folder, and what `earlier` runs needed there, into the deepest
/// folder that holds them all. Each run reveals only its first few needs, so this is what makes
/// repeated runs converge.
Needs generalise(const Needs& needs, const std::vector<Path>& earlier, const Territory& territory) {
  std::map<Path, std::pair<Path, bool>> byTool;
  const auto widen = [](std::pair<Path, bool>& joined, const Path& path) {
    joined.second |= path != joined.first;
    while (!joined.first.contains(path))
      joined.first = joined.first.parent();
  };
  for (const auto& [path, folder] : needs)
    widen(byTool.try_emplace(territory.toolFolder(path), path, folder).first->second, path);
  for (const Path& path : earlier)
    if (const auto tool = byTool.find(territory.toolFolder(path)); tool != byTool.end())
      widen(tool->second, path);
  Needs joined;
  for (const auto& [tool, need] : byTool)
    joined.insert(need);
  return joined;
}

/// The fragment's allowances, and the way to add to them.
class Merger {
public:
  Merger(const Anchors& anchors, const Territory& territory, Profile& fragment)
      : anchors_(anchors), territory_(territory),
        fs_(fragment.fs ? *fragment.fs : fragment.fs.emplace()),
        exec_(fragment.exec ? *fragment.exec : fragment.exec.emplace()) {}

  /// Reading comes last, since all the others include it.
  void merge(const AllNeeds& needs) {
    mergeInto(fs_.write, needs.write);
    // Never joined: a socket's neighbours are services too.
    for (const auto& [socket, folder] : needs.socket)
      append(fs_.write, socket, folder);
    mergeInto(fs_.copy, needs.copy);
    mergeInto(exec_.allow, needs.run);
    mergeInto(fs_.read, needs.read);
    for (const std::string_view selector : needs.selectors)
      fs_.read.push_back({.selector = std::string(selector)});
    std::erase_if(fs_.read, [&](const Place& place) { return covers(readAnyway_, pathOf(place)); });
  }

private:
  static bool covers(const PathTree<bool>& tree, const std::optional<Path>& path) {
    bool covered = false;
    if (path)
      tree.walk(*path, [&](bool marked, bool /*itself*/) { covered |= marked; });
    return covered;
  }

  std::optional<Path> pathOf(const Place& place) const {
    if (place.anchor == Anchor::Root)
      return Path::parse(place.path);
    const bool names = place.anchor != Anchor::Scratch && !anchors_[place.anchor].isRoot();
    return names ? std::optional(anchors_[place.anchor] / place.path) : std::nullopt;
  }
  std::optional<Path> pathOf(const ExecTarget& target) const {
    const bool placed =
        target.kind == ExecTarget::Kind::File || target.kind == ExecTarget::Kind::Dir;
    return placed ? pathOf(target.place) : std::nullopt;
  }

  Place placeOf(const Path& path) const {
    // `gitdir` is refused where `.git` is a link, and a report does not say whether it is.
    Anchors usable = anchors_;
    usable.paths[static_cast<std::size_t>(Anchor::Gitdir)] = Path();
    auto [anchor, text] = tidiestPlace(usable, Target::Linux, path);
    return {anchor, std::move(text)};
  }
  void append(std::vector<Place>& list, const Path& path, bool /*folder*/) {
    list.push_back(placeOf(path));
    if (&list != &fs_.read)
      readAnyway_[path] = true;
  }
  void append(std::vector<ExecTarget>& list, const Path& path, bool folder) {
    list.push_back({folder ? ExecTarget::Kind::Dir : ExecTarget::Kind::File, {}, placeOf(path)});
    readAnyway_[path] = true;
  }

  template <class Entry>
  void mergeInto(std::vector<Entry>& list, const Needs& needs) {
    std::vector<Path> earlier;
    for (const Entry& entry : list)
      if (const std::optional<Path> path = pathOf(entry))
        earlier.push_back(*path);
    PathTree<bool> added;
    Needs outermost;
    for (const auto& [path, folder] : generalise(needs, earlier, territory_)) {
      if (!covers(added, path))
        outermost[path] = folder;
      added[path] = true;
    }
    std::erase_if(list, [&](const Entry& entry) { return covers(added, pathOf(entry)); });
    for (const auto& [path, folder] : outermost)
      append(list, path, folder);
  }

  const Anchors& anchors_;
  const Territory& territory_;
  FsField& fs_;
  ExecField& exec_;
  PathTree<bool> readAnyway_;
};

} // namespace

Suggestion suggest(const RunReport& report, Profile fragment, const FileSystem& here) {
  const Territory territory(report.anchors);
  AllNeeds needs;
  std::set<Unmended> unmended;
  UnmendedPaths unmendedPaths(territory);
  std::set<Path> subjects;
  for (const Refusal& refusal : report.refusals)
    if (refusal.operation != "net" && obstacleTo(refusal, report.succeeded, territory).empty())
      subjects.insert(Path() / refusal.subject);
  for (const Refusal& refusal : report.refusals) {
    if (refusal.operation == "net") {
      if (std::string obstacle = allowHost(refusal, fragment.fields.get<NetField>());
          !obstacle.empty())
        unmended.insert({"net " + refusal.subject, std::move(obstacle)});
      continue;
    }
    if (isOnTheWay(refusal, subjects))
      continue;
    const std::string_view selector = selectorFor(refusal, fragment, territory);
    std::string obstacle = obstacleTo(refusal, report.succeeded, territory);
    if (!selector.empty() && report.succeeded)
      unmendedPaths.add(refusal, "the command succeeded without your settings; to give it them, "
                                 "add `" +
                                     std::string(selector) + " to read");
    else if (!selector.empty())
      needs.selectors.insert(selector);
    else if (obstacle.empty() && refusal.missing)
      addNeed(needs, refusal, *refusal.missing, territory);
    else
      unmendedPaths.add(refusal, std::move(obstacle));
  }
  unmendedPaths.addTo(unmended);
  for (Unmended& variable : allowVariables(report, here, fragment.fields.get<EnvField>()))
    unmended.insert(std::move(variable));
  if (report.dropped > 0)
    unmended.insert({std::to_string(report.dropped) + " more refusals",
                     "the report had no room for them, so run the command again"});

  Merger(report.anchors, territory, fragment).merge(needs);
  return {std::move(fragment), {unmended.begin(), unmended.end()}};
}

} // namespace ral
