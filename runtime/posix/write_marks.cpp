#include "runtime/posix/write_marks.h"

#include "ir/base/text.h"
#include "ir/policy/written_places.h"
#include "runtime/posix/folder_tree.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <fcntl.h>
#include <unistd.h>

namespace ral {
namespace {

bool makeMark(const Path& mark) {
  const Descriptor folder = makeFolders(mark.parent());
  return folder && Descriptor(openat(folder.get(), std::string(mark.name()).c_str(),
                                     O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
}

/// Unlike a full disk, after which a later launch would take the missing mark for good news.
bool isClosedForGood(const Path& root) {
  constexpr int closed[] = {EACCES, EPERM, EROFS, ENOENT, ENOTDIR, ELOOP, ENAMETOOLONG};
  return (!makeFolders(root) || access(root.c_str(), W_OK) != 0) &&
         std::ranges::count(closed, errno) > 0;
}

/// A place whose mark would be too long a path is covered by that of a folder above it.
Path markCovering(const Path& root, Path place) {
  Path mark = markOf(root, place);
  while (mark.text().size() >= PATH_MAX && !place.isRoot())
    mark = markOf(root, place = place.parent());
  return mark;
}

} // namespace

void markWrittenPlaces(const BoundPolicy& bound) {
  const Anchors& anchors = bound.policy().anchors;
  const std::optional<Path> root = stateRootOf(anchors, bound.resolver().files());
  if (!root)
    return;
  const Path* outer = nullptr;
  for (const Grant& grant : bound.grants()) {
    // Whoever writes the home needs no link, and such a mark would discredit every dotfile.
    if ((grant.rights & Grant::Write) == 0 || grant.path.contains(anchors[Anchor::Home]) ||
        (outer && outer->contains(grant.path)))
      continue;
    outer = &grant.path;
    const Path mark = markCovering(*root, grant.path);
    if (access(mark.c_str(), F_OK) == 0 || makeMark(mark))
      continue;
    const int error = errno;
    if (isClosedForGood(*root))
      return;
    errno = error;
    failSystem("record that the command may write " + printable(grant.path.text()) + ", in",
               root->text());
  }
}

} // namespace ral
