#include "tools/ralc/draft/dropping.h"

#include "runtime/linux/system/calls.h"
#include "runtime/posix/folder_tree.h"

#include <cerrno>
#include <cstdio>
#include <sys/xattr.h>
#include <unistd.h>

namespace ral::drafts {
namespace {

constexpr int listing = O_RDONLY | O_DIRECTORY;

void makeOpaque(const Descriptor& folder, const Path& path) {
  check(fsetxattr(folder.get(), opaqueAttribute, "y", 1, 0), "split the draft at", path.text());
}

/// Puts a folder that hides all of the host's in the place of the mark that removes it.
void restoreEmpty(const StoredDraft& draft, const HeldPlace& place, const Path& path) {
  const Descriptor scratch = draft.scratch();
  const Descriptor folder = makeFolder(scratch.get(), "folder");
  makeOpaque(folder, path);
  if (fchmod(folder.get(), place.host.stateOf(path).mode & 07777) != 0 ||
      renameat2(scratch.get(), "folder", place.draft.folderOf(path).get(),
                std::string(path.name()).c_str(), RENAME_EXCHANGE) != 0)
    failSystem("split the draft at", path.text());
}

/// Has each entry hide the host's for itself, so that the folder need not.
void hideOneByOne(StoredDraft& draft, const HeldPlace& place, const Path& path,
                  const Descriptor& folder) {
  const Descriptor hosts = place.host.open(path, listing);
  for (const std::string& name : namesIn(folder.get())) {
    if (stateAt(folder.get(), name).isFolder())
      makeOpaque(place.draft.open(path / name, listing), path / name);
    else if (!stateAt(hosts.get(), name).exists())
      draft.setTaken(path / name, {});
  }
  draft.saveTaken();
  for (const std::string& name : namesIn(hosts.get()))
    if (mknodat(folder.get(), name.c_str(), S_IFCHR, 0) != 0 && errno != EEXIST)
      failSystem("split the draft at", path.text());
  check(fremovexattr(folder.get(), opaqueAttribute), "split the draft at", path.text());
}

void dropPath(StoredDraft& draft, const HeldPlace& place, const Path& path) {
  Path way = place.draft.top();
  const Path within = Path() / path.parent().relativeTo(way);
  for (const std::string_view name : within.components()) {
    way = way / name;
    if (!place.host.stateOf(way).isFolder())
      break;
    const bool isRemoved =
        place.draft.find(way, O_PATH | O_NOFOLLOW) && !place.draft.stateOf(way).exists();
    if (isRemoved && place.host.stateOf(path).exists())
      restoreEmpty(draft, place, way);
    if (const Descriptor folder = place.draft.find(way, listing); folder && isOpaque(folder))
      hideOneByOne(draft, place, way, folder);
  }
  if (const Descriptor folder = place.draft.find(path.parent(), O_PATH | O_DIRECTORY))
    draft.drop(folder.get(), std::string(path.name()));
}

} // namespace

void dropPaths(StoredDraft& draft, const std::vector<Path>& paths) {
  for (const Path& path : paths)
    if (const HeldPlace* place = draft.placeOf(path); place != nullptr && place->place.path != path)
      dropPath(draft, *place, path);
  for (const HeldPlace& place : draft.places())
    if (std::ranges::any_of(paths,
                            [&](const Path& path) { return path.contains(place.place.path); }))
      draft.dropChanges(place);
  draft.forgetTaken(paths);
  draft.saveTaken();
}

} // namespace ral::drafts
