#include "tools/ralc/draft/changes.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/posix/folder_tree.h"

#include <algorithm>
#include <fcntl.h>
#include <map>
#include <unistd.h>

namespace ral::drafts {
namespace {

constexpr int deepest = 2048;
constexpr int listing = O_RDONLY | O_DIRECTORY;

bool haveSameContents(const Change& change) {
  const auto& [place, host, draft] = *change.place;
  if (S_ISLNK(change.draft.mode))
    return host.contentsOf(change.path) == draft.contentsOf(change.path);
  if (!S_ISREG(change.draft.mode))
    return true;
  if (change.host.size != change.draft.size)
    return false;
  const std::array files{host.find(change.path, O_RDONLY | O_NONBLOCK),
                         draft.find(change.path, O_RDONLY | O_NONBLOCK)};
  if (!files[0] || !files[1]) // `status` may be asked while a command is at work.
    return false;
  std::array<std::string, 2> blocks;
  for (std::uint64_t at = 0; at < change.draft.size; at += blocks[0].size()) {
    for (std::size_t side = 0; side < 2; ++side) {
      std::string& block = blocks[side];
      block.resize(std::min<std::uint64_t>(change.draft.size - at, 1U << 18U));
      block.resize(check(pread(files[side].get(), block.data(), block.size(), off_t(at)), "read",
                         change.path.text()));
    }
    if (blocks[0] != blocks[1] || blocks[0].empty())
      return false;
  }
  return true;
}

class Comparison {
public:
  explicit Comparison(const StoredDraft& draft) : draft_(draft), passing_(draft.passingName()) {}

  void visitPlace(const HeldPlace& place) {
    const Path& top = place.draft.top();
    Change change{&place, top, place.host.stateOf(top), place.draft.stateOf(top)};
    if (!change.draft.exists())
      return;
    if (place.place.isFolder && change.host.exists())
      compareFolders(change, false);
    visitEntries(change, {}, 0);
  }

  Changes finish() {
    std::erase_if(found_.all, [&](const Change& change) {
      const auto names = linked_.find({change.place, change.inode});
      return names != linked_.end() && names->second.alike;
    });
    std::ranges::stable_sort(found_.all, {}, &Change::path);
    return std::move(found_);
  }

private:
  /// What a folder of the draft says about all that is beneath it.
  struct Context {
    bool hides = false; ///< The host's entries do not show through.
    bool isNew = false; ///< It was made or moved here, so a record beneath may not be the host's.
  };
  /// The names of one file in the draft, which are applied together or not at all.
  struct Names {
    std::uint64_t hostInode = 0;
    bool alike = true;
  };

  void visitEntries(const Change& folder, Context context, int depth) {
    if (depth > deepest)
      throw Error("the draft has folders more than " + std::to_string(deepest) +
                  " deep; discard the one that leads to " +
                  printable(folder.path.text().substr(0, 300)));
    for (auto& [entry, hostInode] : entriesOf(folder, context)) {
      Context within = context;
      if (entry.draft.isFolder()) {
        const FileState* taken = draft_.taken(entry.path);
        const Descriptor drafted = entry.place->draft.find(entry.path, listing);
        if (!drafted)
          continue;
        within.hides |= isOpaque(drafted);
        within.isNew |= within.hides || (taken != nullptr && !taken->isFolder());
      } else {
        within.hides = true;
      }
      if (entry.draft.isFolder() && entry.host.isFolder())
        compareFolders(entry, within.isNew);
      else if (entry.draft.exists() || entry.host.exists())
        compare(entry, hostInode, context.isNew);
      if (entry.draft.isFolder() || entry.host.isFolder())
        visitEntries(entry, within, depth + 1);
      // A folder that the draft only passed through does not come back once the host has removed
      // it.
      if (entry.draft.isFolder() && entry.adds() && !within.isNew &&
          found_.all.back().path == entry.path)
        found_.all.pop_back();
    }
  }

  std::vector<std::pair<Change, std::uint64_t>> entriesOf(const Change& folder, Context context) {
    const HeldPlace& place = *folder.place;
    const Descriptor drafted = place.draft.find(folder.path, listing);
    const Descriptor hosts =
        place.host.find(folder.path, context.hides ? listing : O_PATH | listing);
    std::vector<std::string> names;
    if (drafted)
      names = namesIn(drafted.get());
    if (hosts && context.hides)
      std::ranges::move(namesIn(hosts.get()), std::back_inserter(names));
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    std::erase(names, passing_);
    if (stateAt(hosts.get(), passing_).exists())
      found_.untidy.emplace_back(&place, folder.path);

    std::vector<std::pair<Change, std::uint64_t>> entries;
    for (const std::string& name : names) {
      auto& [entry, hostInode] = entries.emplace_back(Change{&place, folder.path / name}, 0);
      entry.host = stateAt(hosts.get(), name, &hostInode);
      entry.draft = stateAt(drafted.get(), name, &entry.inode);
    }
    return entries;
  }

  /// The draft also holds each folder on the way to a change, with the mode that it then had.
  void compareFolders(Change change, bool isNew) {
    const FileState* taken = draft_.taken(change.path);
    if (change.host.mode == change.draft.mode ||
        !(isNew || (taken != nullptr && taken->mode != change.draft.mode)))
      return;
    change.conflicts =
        taken != nullptr && taken->isFolder() && ((taken->mode ^ change.host.mode) & 0777) != 0;
    found_.all.push_back(std::move(change));
  }

  void compare(Change change, std::uint64_t hostInode, bool inNewFolder) {
    const bool same = change.host.mode == change.draft.mode && haveSameContents(change);
    if (S_ISREG(change.draft.mode) && change.draft.links > 1) {
      Names& names =
          linked_.try_emplace({change.place, change.inode}, Names{hostInode}).first->second;
      names.alike &= same && names.hostInode == hostInode;
    } else if (same) {
      return;
    }
    const FileState* taken = draft_.taken(change.path);
    if (change.host.exists())
      change.conflicts = !same && (taken == nullptr || !isUnchanged(*taken, change.host));
    else // Where the type changes, an `apply` that was cut short may be what removed it.
      change.conflicts = !inNewFolder && taken != nullptr && taken->exists() &&
                         !taken->isFolder() && !change.draft.isFolder();
    found_.all.push_back(std::move(change));
  }

  const StoredDraft& draft_;
  std::string passing_;
  Changes found_;
  std::map<std::pair<const HeldPlace*, std::uint64_t>, Names> linked_;
};

} // namespace

Changes findChanges(const StoredDraft& draft) {
  Comparison comparison(draft);
  for (const HeldPlace& place : draft.places())
    comparison.visitPlace(place);
  return comparison.finish();
}

std::vector<Change> selectChanges(const std::vector<Change>& all, const std::vector<Path>& paths) {
  std::vector<Path> sorted = paths;
  std::ranges::sort(sorted);
  PathTree<bool> chosen;
  for (const Path& path : paths)
    chosen[path] = true;
  std::vector<Change> selected;
  for (const Change& change : all) {
    const auto next = std::ranges::lower_bound(sorted, change.path);
    bool wanted = change.draft.isFolder() && !change.host.isFolder() && next != sorted.end() &&
                  change.path.contains(*next) && change.place->draft.stateOf(*next).exists();
    chosen.walk(change.path, [&](bool here, bool /*itself*/) { wanted |= here; });
    if (wanted)
      selected.push_back(change);
  }
  return selected;
}

bool isUnchanged(const FileState& then, const FileState& now) {
  if (then.isFolder() || !then.exists())
    return then.type() == now.type();
  // Gaining or losing another name also sets the time of the last change.
  return then.mode == now.mode && then.size == now.size && then.modified == now.modified &&
         (then.changed == now.changed || then.links != now.links);
}

} // namespace ral::drafts
