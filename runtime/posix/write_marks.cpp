#include "runtime/posix/write_marks.h"

#include "ir/policy/written_places.h"
#include "runtime/posix/folder_tree.h"

#include <fcntl.h>
#include <unistd.h>

namespace ral {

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
    const Path mark = markOf(*root, grant.path);
    if (access(mark.c_str(), F_OK) == 0)
      continue;
    makeFolders(mark.parent());
    Descriptor(open(mark.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)).close();
  }
}

} // namespace ral
