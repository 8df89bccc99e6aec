#include "runtime/linux/outside/system_settings.h"

#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/mount_calls.h"

#include <array>
#include <csignal>
#include <sched.h>
#include <unistd.h>

namespace ral {
namespace {

/// Runs in a new user namespace, with its parent's memory and descriptors.
int openNamespaceOfNobody(void* result) {
  constexpr std::string_view lastIdIsRoot = "4294967294 0 1";
  for (const auto& [name, text] : {std::pair{"/proc/self/setgroups", std::string_view("deny")},
                                   {"/proc/self/uid_map", lastIdIsRoot},
                                   {"/proc/self/gid_map", lastIdIsRoot}})
    if (const Descriptor file(open(name, O_WRONLY | O_CLOEXEC)); !writeAll(file.get(), text))
      return 0;
  *static_cast<int*>(result) = open("/proc/self/ns/user", O_RDONLY | O_CLOEXEC);
  return 0;
}

/// A user namespace that maps no id which a file has. Empty on failure.
Descriptor namespaceOfNobody() {
  alignas(16) std::array<char, 16384> stack; // NOLINT(*-member-init)
  int result = -1;
  const pid_t child =
      clone(openNamespaceOfNobody, stack.data() + stack.size(),
            CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_NEWUSER | SIGCHLD, &result);
  if (child > 0)
    waitFor(child);
  return Descriptor(result);
}

} // namespace

void disownSystemSettings(const Projection& projection) {
  if (geteuid() != 0)
    return;
  const Path etc = Path() / "etc";
  bool onFloor = false;
  for (const Grant& grant : projection.grants) {
    if (grant.basis == Grant::Basis::Rule && (grant.rights & Grant::Read) != 0 &&
        (etc.contains(grant.path) || grant.path.contains(etc)))
      return;
    onFloor |= grant.path == etc;
  }
  if (!onFloor)
    return;
  const Descriptor tree(
      open_tree(AT_FDCWD, etc.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE));
  const Descriptor owners = tree ? namespaceOfNobody() : Descriptor();
  mount_attr change{.attr_set = MOUNT_ATTR_IDMAP,
                    .propagation = MS_PRIVATE,
                    .userns_fd = static_cast<std::uint64_t>(owners.get())};
  if (owners &&
      mount_setattr(tree.get(), "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change) == 0 &&
      unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_SLAVE | MS_REC, nullptr) == 0)
    move_mount(tree.get(), "", AT_FDCWD, etc.c_str(), MOVE_MOUNT_F_EMPTY_PATH);
}

} // namespace ral
