#include "runtime/linux/inside/file_systems.h"
#include "runtime/linux/system/mount_calls.h"

#include <sys/stat.h>

namespace ral {
namespace {

constexpr unsigned inert = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV;

/// Empty on failure.
Descriptor newFileSystem(const char* type, unsigned attributes,
                         std::initializer_list<std::pair<const char*, const char*>> options = {}) {
  const Descriptor context(fsopen(type, FSOPEN_CLOEXEC));
  if (!context)
    return {};
  for (const auto& [key, value] : options)
    if (fsconfig(context.get(), FSCONFIG_SET_STRING, key, value, 0) != 0)
      return {};
  if (fsconfig(context.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) != 0)
    return {};
  return Descriptor(fsmount(context.get(), FSMOUNT_CLOEXEC, attributes));
}

Descriptor newTmpfs(const char* mode) {
  Descriptor tree = newFileSystem("tmpfs", inert, {{"mode", mode}});
  check(tree.get(), "mount a tmpfs");
  return tree;
}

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
