#include "runtime/linux/system/mounts.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace ral {

std::uint64_t attributesOf(const Mount& mount) {
  return MOUNT_ATTR_NOSUID | (mount.devices ? 0 : MOUNT_ATTR_NODEV) |
         (mount.writable ? 0 : MOUNT_ATTR_RDONLY) | (mount.noExec ? MOUNT_ATTR_NOEXEC : 0);
}

bool isMountRoot(int file) {
  struct statx status{};
  return statx(file, "", AT_EMPTY_PATH, 0, &status) == 0 &&
         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

Descriptor newFileSystem(const char* type, unsigned attributes,
                         std::initializer_list<std::pair<const char*, const char*>> options) {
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
  Descriptor tree = newFileSystem("tmpfs", MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV, {{"mode", mode}});
  check(tree.get(), "mount a tmpfs");
  return tree;
}

void restrictMounts(int tree, std::uint64_t attributes, const Path& subject) {
  mount_attr change{.attr_set = attributes, .propagation = MS_PRIVATE};
  check(mount_setattr(tree, "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change),
        "restrict the mount of", subject.text());
}

Descriptor copyOf(int file, std::uint64_t attributes, const Path& subject) {
  Descriptor tree(
      check(open_tree(file, "", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE),
            "bind", subject.text()));
  restrictMounts(tree.get(), attributes, subject);
  return tree;
}

void mountOn(const Descriptor& tree, int point, const Path& subject) {
  check(move_mount(tree.get(), "", point, "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH),
        "mount", subject.text());
}

void mountOnRoot(const Descriptor& tree) {
  check(move_mount(tree.get(), "", AT_FDCWD, "/", MOVE_MOUNT_F_EMPTY_PATH), "mount the new root");
}

void setReadOnly(int folder, const char* name, bool readOnly, const Path& subject) {
  mount_attr change{};
  (readOnly ? change.attr_set : change.attr_clr) = MOUNT_ATTR_RDONLY;
  check(mount_setattr(folder, name, AT_EMPTY_PATH, &change, sizeof change), "seal", subject.text());
}

} // namespace ral
