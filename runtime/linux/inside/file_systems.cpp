#include "runtime/linux/inside/file_systems.h"
#include "runtime/linux/system/mounts.h"

#include <sys/stat.h>

namespace ral {
namespace {

constexpr unsigned inert = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV;

Descriptor newProc() {
  // The kernel wants the same rule for access times as the host's /proc has.
  for (const unsigned times : {MOUNT_ATTR_RELATIME, MOUNT_ATTR_NOATIME, MOUNT_ATTR_STRICTATIME})
    for (const unsigned folders : {0, MOUNT_ATTR_NODIRATIME})
      if (Descriptor proc = newFileSystem("proc", inert | MOUNT_ATTR_NOEXEC | times | folders))
        return proc;
  return {};
}

Descriptor take(std::vector<Descriptor>& spares, const char* mode) {
  if (spares.empty())
    return newTmpfs(mode);
  Descriptor tree = std::move(spares.back());
  spares.pop_back();
  return tree;
}

} // namespace

FileSystems::FileSystems() : blanks_(newTmpfs("755")), proc_(newProc()) {
  check(mkdirat(blanks_.get(), "folder", 0), "make a mask");
  check(mknodat(blanks_.get(), "file", S_IFREG, 0), "make a mask");
  terminals_ = newFileSystem("devpts", MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC,
                             {{"ptmxmode", "666"}, {"mode", "620"}});
  check(terminals_.get(), "mount", "/dev/pts");
  sealed_.push_back(newTmpfs("755"));
  scratch_.push_back(newTmpfs("1777"));
  scratch_.push_back(newTmpfs("1777"));
}

Descriptor FileSystems::sealedTree() {
  return take(sealed_, "755");
}

Descriptor FileSystems::scratchTree() {
  return take(scratch_, "1777");
}

} // namespace ral
