#include "tools/ralc/import/carving.h"

#include "ir/base/text.h"
#include "ir/completion/floor.h"
#include "ir/freezing/written_path.h"

#include <algorithm>

namespace ral {
namespace {

using Allowance = ForeignPolicy::Allowance;
using Exclusion = ForeignPolicy::Exclusion;

/// Allowances by real path.
using Allowed = std::multimap<Path, Allowance>;

/// What every layer reads, whatever it lists.
std::vector<Path> floorOf(const Surroundings& here) {
  Policy empty;
  empty.target = here.resolver.files().target();
  empty.anchors = here.anchors;
  std::vector<Path> paths;
  const FlooredStack floored = addFloor(JudgedPolicy::of(std::move(empty), nullptr), here.resolver);
  paths.reserve(floored.policy.rules.size());
  for (const Rule& rule : floored.policy.rules)
    paths.push_back(rule.path);
  return paths;
}

/// The entries at `folder` and beneath it.
template <class Map>
auto within(Map& allowed, const Path& folder) {
  const auto first = allowed.lower_bound(folder);
  auto last = first;
  while (last != allowed.end() && folder.contains(last->first))
    ++last;
  return std::pair(first, last);
}

template <class Test>
bool anyAround(const Allowed& allowed, Path path, Test test) {
  for (;; path = path.parent()) {
    for (auto [entry, last] = allowed.equal_range(path); entry != last; ++entry)
      if (test(entry->first, entry->second))
        return true;
    if (path.isRoot())
      return false;
  }
}

class Carver {
public:
  Carver(ForeignPolicy& policy, const Surroundings& here)
      : policy_(policy), here_(here), floor_(floorOf(here)) {}

  FsField run() {
    for (const Allowance& allowance : policy_.allowances)
      allow(allowance);
    allowed_ = listed_;
    std::multimap<Path, Exclusion> outermostFirst;
    for (const Exclusion& written : policy_.exclusions) {
      const std::vector<Place> choices = choicesOf(written.place);
      if (choices.size() > 1)
        policy_.remark(written.setting, "excludes each choice in its braces, and them as written");
      for (const Place& choice : choices) {
        Exclusion exclusion = written;
        exclusion.place = choice;
        if (!choice.match)
          exclusion.place = covered(exclusion);
        outermostFirst.emplace(here_.realPathOf(exclusion.place), std::move(exclusion));
      }
    }
    for (const auto& [hole, exclusion] : outermostFirst)
      exclude(hole, exclusion);

    for (const auto& [path, allowance] : allowed_)
      if (!isRedundant(path, allowance))
        (allowance.writes ? fs_.write : fs_.read).push_back(allowance.place);
    if (policy_.scratch)
      fs_.write.push_back({Anchor::Scratch, "."});
    return std::move(fs_);
  }

private:
  void allow(Allowance allowance) {
    allowance.place = withoutSubtreeSuffix(allowance.place);
    const Path position = here_.positionOf(allowance.place);
    const Path real = here_.realPathOf(allowance.place);
    if (hasWildcards(allowance.place.path))
      policy_.remark(allowance.setting, "left out, since an allowance cannot be a pattern");
    else if (real != position && real.text() != "/private" + position.text())
      policy_.remark(allowance.setting, "left out, since it leads through a link to " +
                                            real.text() + "; name that if you mean it");
    else
      listed_.emplace(real, std::move(allowance));
  }

  Place covered(const Exclusion& exclusion) {
    const Cover cover = coverOf(exclusion.place);
    if (exclusion.place.path.starts_with('$') || exclusion.place.path.starts_with('%'))
      policy_.remark(exclusion.setting, "is taken as written, since no variable is expanded; "
                                        "the home folder is ~");
    if (!cover.exact)
      policy_.remark(exclusion.setting, "became " + spell(cover.place) + ", which excludes more");
    return cover.place;
  }

  void exclude(const Path& hole, const Exclusion& exclusion) {
    Allowed inside;
    for (auto [entry, last] = within(listed_, hole); entry != last; ++entry)
      if ((exclusion.hides || entry->second.writes) && !entry->second.setting.empty() &&
          (!exclusion.place.match || fitsBetween(*exclusion.place.match, hole, entry->first)))
        inside.insert(*entry);
    Allowed reopened = inside;
    std::erase_if(reopened,
                  [&](const auto& entry) { return !entry.second.reopens || entry.first == hole; });
    const bool yields = exclusion.yields && !exclusion.place.match;
    if (yields && !reopened.empty() && !splitsProject(hole)) {
      leaveOpen(hole, exclusion, reopened);
      return;
    }
    (exclusion.hides ? fs_.deny : fs_.denyWrite).push_back(exclusion.place);
    for (const auto& [path, allowance] : inside)
      remarkOnLoss(allowance, exclusion);
  }

  void remarkOnLoss(const Allowance& allowance, const Exclusion& exclusion) {
    policy_.remark(allowance.setting,
                   (exclusion.hides ? "stays hidden by " : "is read-only by ") + exclusion.setting);
  }

  static bool fitsBetween(const NamePattern& pattern, const Path& under, const Path& path) {
    const std::string way = path.relativeTo(under);
    return std::ranges::any_of(split(way, '/'),
                               [&](std::string_view name) { return pattern.fits(name); });
  }

  /// Nothing new could be made at the top of a project that was allowed entry by entry.
  bool splitsProject(const Path& hole) const {
    const Path& project = here_.anchors[Anchor::Cwd];
    return hole != project && project.contains(hole) &&
           anyAround(allowed_, project, [](const Path&, const Allowance& a) { return a.writes; });
  }

  void leaveOpen(const Path& hole, const Exclusion& exclusion, const Allowed& reopened) {
    const auto staysOpen = [&](const Path& path) {
      return anyAround(reopened, path, [](const Path&, const Allowance&) { return true; });
    };
    std::vector<std::pair<Path, Allowance>> overlapping;
    std::erase_if(allowed_, [&](const auto& entry) {
      const auto& [path, allowance] = entry;
      const bool overlaps = (exclusion.hides || allowance.writes) &&
                            (path.contains(hole) || (hole.contains(path) && !staysOpen(path)));
      if (overlaps)
        overlapping.push_back(entry);
      return overlaps;
    });
    bool split = false;
    for (const auto& [path, allowance] : overlapping) {
      if (!exclusion.hides)
        allowed_.emplace(path, Allowance{allowance.place});
      if (!hole.contains(path)) {
        allowBeside(path, hole, allowance.writes);
        split = true;
      } else if (!allowance.setting.empty()) {
        remarkOnLoss(allowance, exclusion);
      }
    }
    if (split)
      policy_.remark(exclusion.setting,
                     "is reopened deeper down, so the files and folders that lie beside it today "
                     "are allowed one by one; import again for new ones, or for another project");
    if (exclusion.hides)
      hideFloor(hole, exclusion, staysOpen);
  }

  /// No allowance can be taken from the floor, so there the exclusion must stand.
  template <class Test>
  void hideFloor(const Path& hole, const Exclusion& exclusion, Test staysOpen) {
    for (const Path& system : floor_) {
      const Path& both = system.contains(hole) ? hole : system;
      if (!hole.contains(both) || !system.contains(both) || staysOpen(both))
        continue;
      fs_.deny.push_back({Anchor::Root, both.text()});
      for (auto [entry, last] = within(listed_, both); entry != last; ++entry)
        if (!entry->second.setting.empty())
          remarkOnLoss(entry->second, exclusion);
    }
  }

  /// Links are left out, since allowing one would allow its target.
  void allowBeside(const Path& top, const Path& hole, bool writes) {
    for (Path way = hole; way != top; way = way.parent())
      for (const FolderEntry& entry :
           here_.resolver.files().list(way.parent()).value_or(std::vector<FolderEntry>{})) {
        const Path path = way.parent() / entry.name;
        const bool sandboxes =
            path.text() == "/proc" || path.text() == "/dev" || path.text() == "/tmp";
        if (path != way && !sandboxes && isUtf8(entry.name) && !hasWildcards(entry.name) &&
            (entry.kind == FileKind::File || entry.kind == FileKind::Folder))
          allowed_.emplace(path, Allowance{placeOf(path, hole), writes});
      }
  }

  Place placeOf(const Path& path, const Path& hole) const {
    const Path& project = here_.anchors[Anchor::Cwd];
    const Anchor anchor = project.contains(path) && project.contains(hole) ? Anchor::Cwd
                          : here_.anchors[Anchor::Home].contains(path)     ? Anchor::Home
                                                                           : Anchor::Root;
    return beneath({anchor}, path.relativeTo(here_.anchors[anchor]));
  }

  /// The project can move, so only the root and its own entries stand in for those in it.
  bool isRedundant(const Path& path, const Allowance& allowance) const {
    return anyAround(allowed_, path, [&](const Path& above, const Allowance& other) {
      return (other.writes || !allowance.writes) &&
             (above != path || other.writes != allowance.writes) &&
             (above.isRoot() || other.place.anchor == allowance.place.anchor);
    });
  }

  ForeignPolicy& policy_;
  const Surroundings& here_;
  std::vector<Path> floor_;
  Allowed listed_;  ///< As the settings have them.
  Allowed allowed_; ///< As carved so far.
  FsField fs_;
};

} // namespace

FsField carve(ForeignPolicy& policy, const Surroundings& here) {
  return Carver(policy, here).run();
}

} // namespace ral
