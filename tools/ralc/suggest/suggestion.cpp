#include "tools/ralc/suggest/suggestion.h"

#include "ir/base/path_tree.h"
#include "ir/policy/spelling.h"
#include "tools/ralc/suggest/hosts.h"
#include "tools/ralc/suggest/territory.h"

#include <map>

namespace ral {
namespace {

/// The paths to allow for one operation, each marked true if it is a folder.
using Needs = std::map<Path, bool>;

std::string obstacleTo(const Refusal& refusal, const Territory& territory) {
  if (refusal.excluded)
    return refusal.cause + "; no allowance overrides that";
  const std::optional<Path> path = Path::parse(refusal.subject);
  if (refusal.lossy || !path)
    return "a profile cannot spell its name";
  if (std::string objection = territory.objection(*path); !objection.empty())
    return objection;
  if (!refusal.missing || !refusal.missingInBase)
    return refusal.cause + "; an extension widens only the base";
  return {};
}

/// Allowing a path shows the folders above it, which is all that walking there needs of them.
bool isOnTheWay(const Refusal& refusal, const std::set<Path>& subjects) {
  const Path folder = Path() / refusal.subject;
  const auto deeper = subjects.upper_bound(folder);
  return refusal.operation == "read" && !refusal.excluded && deeper != subjects.end() &&
         folder.contains(*deeper);
}

/// Files get temporary names and are replaced by renaming, so writing one takes its folder.
void addNeed(Needs& needs, const Refusal& refusal, const Territory& territory) {
  const Path path = Path() / refusal.subject;
  if (refusal.missing == Operation::Write && !refusal.folder && territory.toolFolder(path) != path)
    needs[path.parent()] = true;
  else
    needs[path] |= refusal.folder;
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

  /// Reading comes last, since writing and running both include it.
  void merge(const std::array<Needs, allOperations.size()>& needs) {
    mergeInto(fs_.write, needs[static_cast<std::size_t>(Operation::Write)]);
    mergeInto(exec_.allow, needs[static_cast<std::size_t>(Operation::Run)]);
    mergeInto(fs_.read, needs[static_cast<std::size_t>(Operation::Read)]);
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
    auto [anchor, text] = tidiestPlace(anchors_, Target::Linux, path);
    return {anchor, std::move(text)};
  }
  void append(std::vector<Place>& list, const Path& path, bool /*folder*/) {
    list.push_back(placeOf(path));
    if (&list == &fs_.write)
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

Suggestion suggest(const RunReport& report, Profile fragment) {
  const Territory territory(report.anchors);
  std::array<Needs, allOperations.size()> needs;
  std::set<Unmended> unmended;
  std::set<Path> subjects;
  for (const Refusal& refusal : report.refusals)
    if (refusal.operation != "net" && obstacleTo(refusal, territory).empty())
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
    std::string obstacle = obstacleTo(refusal, territory);
    if (obstacle.empty() && refusal.missing)
      addNeed(needs[static_cast<std::size_t>(*refusal.missing)], refusal, territory);
    else
      unmended.insert({refusal.operation + " " + refusal.subject, std::move(obstacle)});
  }
  if (report.dropped > 0)
    unmended.insert({std::to_string(report.dropped) + " more refusals",
                     "the report had no room for them, so run the command again"});

  Merger(report.anchors, territory, fragment).merge(needs);
  return {std::move(fragment), {unmended.begin(), unmended.end()}};
}

} // namespace ral
