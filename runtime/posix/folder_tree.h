#pragma once

// Walks of folders whose names a confined command chose. None follows a link, or needs more
// descriptors or stack for a deeper tree. All open up a folder that its owner has closed.

#include "ir/base/path.h"
#include "runtime/posix/descriptor.h"

#include <functional>
#include <sys/stat.h>
#include <vector>

namespace ral {

/// For reading. Empty if `name` is no folder.
Descriptor openFolder(int parent, const std::string& name);
/// Makes it first if it is absent.
Descriptor makeFolder(int parent, const std::string& name, mode_t mode = 0700);
/// Likewise its parents, which may be links.
Descriptor makeFolders(const Path& path);
std::vector<std::string> namesIn(int folder);

/// Sees an entry after all that is beneath it. False ends the walk.
using TreeVisitor = std::function<bool(int parent, const std::string& name, const struct stat&)>;
/// False if `visit` ended it.
bool walkTree(int parent, const std::string& name, const TreeVisitor& visit);

/// An absent name is no failure.
void removeTree(int parent, const std::string& name);

} // namespace ral
