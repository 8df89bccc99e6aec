#include "runtime/linux/outside/remounter.h"

#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/capabilities.h"
#include "runtime/linux/system/mounts.h"

#include <linux/nsfs.h>
#include <linux/openat2.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr const char* nextName = ".ralrun-next";

void enter(const Descriptor& mountNamespace) {
  check(setns(mountNamespace.get(), CLONE_NEWNS), "enter a mount namespace");
}

bool isFolder(const Descriptor& file) {
  return S_ISDIR(identityAt(file.get()).mode);
}

/// Only the user namespace that made a file system may configure it. Names would not tell, since
/// the command can move the folders of its `/tmp`, with all that is mounted in them.
bool isSandboxesOwn(const Descriptor& tree) {
  const Descriptor context(syscall(SYS_fspick, tree.get(), "", FSPICK_CLOEXEC | FSPICK_EMPTY_PATH));
  return context && fsconfig(context.get(), FSCONFIG_CMD_RECONFIGURE, nullptr, nullptr, 0) == 0;
}

/// Opens the folder `way` beneath `top`, and makes what is missing of it.
Descriptor makeWay(const Descriptor& top, const Path& way) {
  Descriptor folder = openExactly(top.get(), Path());
  for (const std::string_view component : way.components()) {
    const std::string name(component);
    mkdirat(folder.get(), name.c_str(), 0755);
    folder = openAt(folder.get(), name.c_str(), O_PATH | O_DIRECTORY, RESOLVE_NO_SYMLINKS);
    check(folder.get(), "make the way to an allowance");
  }
  return folder;
}

bool removeName(const Descriptor& folder, const std::string& name) {
  return unlinkat(folder.get(), name.c_str(), 0) == 0 ||
         unlinkat(folder.get(), name.c_str(), AT_REMOVEDIR) == 0;
}

int makeName(const Descriptor& folder, const std::string& name, bool asFolder, mode_t mode) {
  return asFolder ? mkdirat(folder.get(), name.c_str(), mode)
                  : mknodat(folder.get(), name.c_str(), S_IFREG | mode, 0);
}

/// The point itself must stay, or other launches would lose their mounts on it.
void putInKeptHome(const Descriptor& mount, const Descriptor& folder, const Path& name) {
  constexpr unsigned beneath = 0x200; // MOVE_MOUNT_BENEATH, from Linux 6.5.
  const std::string last(name.name());
  makeName(folder, last, isFolder(mount), 0700);
  check(fchdir(folder.get()), "mount", name.text());
  const bool slid =
      isMountRoot(openExactly(folder.get(), Path() / last).get()) &&
      move_mount(mount.get(), "", AT_FDCWD, last.c_str(), MOVE_MOUNT_F_EMPTY_PATH | beneath) == 0;
  umount2(last.c_str(), MNT_DETACH | UMOUNT_NOFOLLOW);
  if (!slid)
    mountOn(mount, openExactly(folder.get(), Path() / last).get(), name);
}

Path within(const Path& tree, const Path& path) {
  return Path() / path.relativeTo(tree);
}

} // namespace

Remounter::Remounter(const SandboxHandles& sandbox, const Layout& layout)
    : sandbox_(sandbox), layout_(layout) {
  const Descriptor owner(ioctl(sandbox.mountNamespace.get(), NS_GET_USERNS));
  check(setns(owner.get(), CLONE_NEWUSER), "enter the sandbox's user namespace");
  // The host's own mounts may not be cloned, but those of a copy may.
  check(unshare(CLONE_NEWNS), "copy the host's mounts");
  hostNamespace_ = openAt(AT_FDCWD, "/proc/self/ns/mnt", O_RDONLY);
  check(hostNamespace_.get(), "copy the host's mounts");
  umask(0);
}

Descriptor Remounter::hostFile(const Path& path) const {
  enter(hostNamespace_);
  Descriptor file = openExactly(AT_FDCWD, path);
  if (!file && errno != ENOENT && errno != ENOTDIR && errno != ELOOP)
    failSystem("open", path.text());
  return file;
}

Remounter::Tree Remounter::treeAround(const Path& name) const {
  enter(sandbox_.mountNamespace);
  Tree tree{name};
  do {
    tree.at = tree.at.parent();
    tree.root = openExactly(sandbox_.root.get(), tree.at);
  } while (!tree.at.isRoot() && !isMountRoot(tree.root.get()));
  tree.kept = std::ranges::any_of(layout_.mounts, [&](const Mount& mount) {
    return mount.own && mount.kind == Mount::Kind::Bind && mount.at == tree.at;
  });
  if (!tree.kept && isSandboxesOwn(tree.root)) {
    tree.editable = Descriptor(
        check(open_tree(tree.root.get(), "", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH),
              "bind", tree.at.text()));
    setReadOnly(tree.editable.get(), "", false, tree.at);
  }
  return tree;
}

void Remounter::put(const Descriptor& mount, const Path& name) const {
  const Tree tree = treeAround(name);
  const auto mountAt = [&](const Path& path) {
    const Descriptor point = openExactly(tree.root.get(), within(tree.at, path));
    mountOn(mount, check(point.get(), "open", path.text()), path);
  };
  if (tree.kept) {
    putInKeptHome(mount, makeWay(tree.root, within(tree.at, name.parent())), name);
    return;
  }
  if (!tree.editable) { // In replacing its name, the host has taken the old mount off it.
    mountAt(name);
    return;
  }

  // Nothing can be mounted on a removed file, and unmounting it would bare the empty one beneath.
  // But from another namespace a mount point can be replaced by rename, in one step.
  const Descriptor folder = makeWay(tree.editable, within(tree.at, name.parent()));
  const std::string last(name.name());
  removeName(folder, nextName);
  check(makeName(folder, nextName, isFolder(mount), 0), "make a place for", name.text());
  mountAt(name.parent() / nextName);
  enter(hostNamespace_);
  const auto replace = [&] { return renameat(folder.get(), nextName, folder.get(), last.c_str()); };
  if (replace() != 0 && (!removeName(folder, last) || replace() != 0)) {
    removeName(folder, nextName);
    failSystem("mount", name.text());
  }
}

void Remounter::withdraw(const Mount& allowance) const {
  const Path& name = allowance.at;
  const Tree tree = treeAround(name);
  const Descriptor folder = openExactly(tree.editable.get(), within(tree.at, name.parent()));
  if (!folder)
    return;
  struct statvfs volume{};
  check(fstatvfs(tree.root.get(), &volume), "examine", tree.at.text());
  if (allowance.writable && (volume.f_flag & ST_RDONLY) == 0) {
    // Here the command could make a file of that name, which would never reach the host.
    const std::string blank = ".ralrun-absent";
    makeName(folder, blank, false, 0);
    const Descriptor file = openExactly(tree.root.get(), within(tree.at, name.parent() / blank));
    put(copyOf(file.get(), MOUNT_ATTR_RDONLY, name), name);
    removeName(folder, blank);
    return;
  }
  enter(hostNamespace_);
  removeName(folder, std::string(name.name()));
}

void Remounter::show(const Mount& allowance) const {
  const Descriptor file = hostFile(allowance.at);
  if (!file) {
    withdraw(allowance);
    return;
  }
  const Descriptor shown = openExactly(sandbox_.root.get(), allowance.at);
  if (isMountRoot(shown.get()) && identityAt(shown.get()) == identityAt(file.get()))
    return;
  if (isMountRoot(file.get())) { // It may be another name for something that is excluded.
    errno = EXDEV;
    failSystem("follow the host's mount on", allowance.at.text());
  }
  put(copyOf(file.get(), attributesOf(allowance), allowance.at), allowance.at);
}

void Remounter::showProgram(const Mount& program, int spare) const {
  const Path& path = program.at;
  const std::string name = std::to_string(spare);
  enter(hostNamespace_);
  {
    const Descriptor source =
        openAt(AT_FDCWD, path.c_str(), O_RDONLY | O_NONBLOCK, RESOLVE_NO_SYMLINKS);
    struct stat status{};
    check(fstat(check(source.get(), "open", path.text()), &status), "examine", path.text());
    const Descriptor copy = openAt(sandbox_.spares.get(), name.c_str(), O_WRONLY | O_TRUNC);
    while (check(sendfile(copy.get(), source.get(), nullptr, 1U << 30U), "copy", path.text()) > 0) {
    }
    check(fchmod(copy.get(), status.st_mode & (mayAccess(path.text(), X_OK) ? 0755U : 0644U)),
          "copy", path.text());
  }
  enter(sandbox_.mountNamespace);
  const Descriptor copy = openAt(sandbox_.spares.get(), name.c_str(), O_PATH);
  put(copyOf(copy.get(), attributesOf(program), path), path);
}

void Remounter::showWay(const Path& folder) const {
  if (const Tree tree = treeAround(folder); tree.editable || tree.kept)
    makeWay(tree.kept ? tree.root : tree.editable, within(tree.at, folder));
}

void Remounter::makeInDraft(const AllowanceRequest& request, const Mount& allowance) const {
  const Path& name = request.path;
  const Path around = treeAround(name).at;
  const auto showsDraft = [&](const Mount& mount) {
    return mount.at == around && mount.kind == Mount::Kind::Bind && mount.text.empty() &&
           mount.copy == Mount::Copy::None;
  };
  errno = EROFS;
  if (request.make == Make::Nothing || !liesInDraft(layout_, around) ||
      std::ranges::none_of(layout_.mounts, showsDraft))
    failSystem("make", name.text());
  const auto writable = [&](const Descriptor& file, const Path& path) {
    Descriptor tree = copyOf(file.get(), 0, path);
    mount_attr change{.attr_set = attributesOf(allowance),
                      .attr_clr = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOEXEC};
    check(mount_setattr(tree.get(), "", AT_EMPTY_PATH, &change, sizeof change), "bind",
          path.text());
    return tree;
  };
  check(makeName(writable(openExactly(sandbox_.root.get(), name.parent()), name),
                 std::string(name.name()), request.make == Make::Folder, request.mode & 01777U),
        "make", name.text());
  if (const Descriptor made = openExactly(sandbox_.root.get(), name); name == allowance.at)
    mountOn(writable(made, name), made.get(), name);
}

bool liesInDraft(const Layout& layout, const Path& path) {
  return layout.drafted && std::ranges::any_of(*layout.drafted, [&](const Path& place) {
           return place.contains(path);
         });
}

int makeOnHost(const AllowanceRequest& request) {
  renouncePrivileges();
  umask(0);
  Descriptor folder = openExactly(AT_FDCWD, request.path.parent());
  if (!folder && errno == ENOENT) // The own home may have a folder on the way that the host lacks.
    folder = makeWay(openExactly(AT_FDCWD, Path()), request.path.parent());
  const bool made = folder && makeName(folder, std::string(request.path.name()),
                                       request.make == Make::Folder, request.mode & 01777U) == 0;
  return made ? 0 : errno;
}

} // namespace ral
