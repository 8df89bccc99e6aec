#include "runtime/linux/inside/root_builder.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "lowering/linux/plan/system_mounts.h"
#include "runtime/linux/inside/skeleton.h"
#include "runtime/linux/system/mounts.h"

#include <cerrno>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Mount::Kind;

/// False if the file has gone since the layout was made.
bool opened(const Descriptor& file, const Path& path) {
  if (!file && errno == ELOOP)
    throw Error("a link has appeared on the way to " + printable(path.text()));
  if (!file && errno != ENOENT)
    failSystem("open", path.text());
  return static_cast<bool>(file);
}

bool isFolder(int file) {
  return S_ISDIR(identityAt(file).mode);
}

} // namespace

RootBuilder::RootBuilder() : host_(openExactly(AT_FDCWD, Path())), callersMask_(umask(0)) {
  check(host_.get(), "open the root");
}

void RootBuilder::build(const Layout& layout) {
  for (const Mount* mount : makeRoot(layout))
    apply(*mount);
  umask(callersMask_);
  for (const Path& path : unsealed_)
    setReadOnly(root_.get(), beneathRoot(path), true, path);
  // Enough to confine a process that has no capability and holds no folder outside.
  check(fchdir(root_.get()), "enter the new root");
  check(chroot("."), "enter the new root");
}

std::vector<const Mount*> RootBuilder::makeRoot(const Layout& layout) {
  const Mount& top = layout.mounts.front();
  if (top.kind == Kind::Bind) {
    root_ = copyOf(host_.get(), attributesOf(top), top.at);
    mountOnRoot(fresh_.blanks());
    mountOnRoot(root_);
    std::vector<const Mount*> rest;
    for (const Mount& mount : std::span(layout.mounts).subspan(1))
      rest.push_back(&mount);
    return rest;
  }

  mountOnRoot(fresh_.blanks());
  root_ = fresh_.sealedTree();
  std::vector<const Mount*> rest = laySkeleton(root_, layout);
  unsealed_.push_back(top.at);
  return rest;
}

void RootBuilder::apply(const Mount& mount) {
  const auto place = [&](const Descriptor& tree) {
    if (mount.noExec)
      restrictMounts(tree.get(), MOUNT_ATTR_NOEXEC, mount.at);
    if (mount.makesPoint)
      makePoint(mount.at, true, 0755);
    attach(tree, mount.at, mount.makesPoint);
  };
  switch (mount.kind) {
  case Kind::Folder:
    makePoint(mount.at, true, 0755);
    break;
  case Kind::Link:
    check(symlinkat(mount.text.c_str(), root_.get(), beneathRoot(mount.at)), "show the link",
          mount.at.text());
    break;
  case Kind::Seed:
    seed(mount);
    break;
  case Kind::Mask:
    mask(mount);
    break;
  case Kind::DeviceTree:
    if (mount.makesPoint) {
      makePoint(mount.at, true, 0755);
      break;
    }
    [[fallthrough]];
  case Kind::SealedTree:
    place(fresh_.sealedTree());
    unsealed_.push_back(mount.at);
    break;
  case Kind::ScratchTree:
    place(mount.own && mount.at.text() != "/tmp" ? newTmpfs("700") : fresh_.scratchTree());
    break;
  case Kind::Terminals:
    place(fresh_.terminals());
    break;
  case Kind::Proc:
    mountProc(mount);
    break;
  case Kind::Bind:
    bind(mount);
    break;
  }
}

void RootBuilder::bind(const Mount& mount) {
  const Path source = mount.text.empty() ? mount.at : Path() / mount.text;
  const Descriptor file = openExactly(host_.get(), source);
  if (!opened(file, source))
    return;
  if (mount.makesPoint)
    makePoint(mount.at, mount.devices && !mount.standard ? isFolder(file.get()) : mount.folder,
              0755);
  attach(copyOf(file.get(), attributesOf(mount), source), mount.at, mount.makesPoint);
}

void RootBuilder::seed(const Mount& mount) const {
  // One that covers a file of the host is made out of sight.
  const std::string name(mount.makesPoint ? beneathRoot(mount.at) : mount.at.name());
  const Descriptor file(openat(mount.makesPoint ? root_.get() : fresh_.blanks().get(), name.c_str(),
                               O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file || !writeAll(file.get(), mount.text))
    failSystem("write", mount.at.text());
  if (!mount.makesPoint)
    attach(copyOf(file.get(), MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOEXEC, mount.at), mount.at, false);
}

void RootBuilder::mask(const Mount& mount) {
  // In a sealed tree the mode is enough: the command has no capability, and cannot change it.
  if (mount.makesPoint)
    makePoint(mount.at, mount.folder, 0);
  else
    attach(blank(mount.folder), mount.at, false);
}

void RootBuilder::mountProc(const Mount& mount) {
  if (mount.makesPoint)
    makePoint(mount.at, true, 0755);
  const Descriptor proc = fresh_.proc();
  if (!proc) {
    attach(fresh_.sealedTree(), mount.at, mount.makesPoint);
    unsealed_.push_back(mount.at);
    return;
  }
  attach(proc, mount.at, mount.makesPoint);

  if (!ownsProcKnobs(proc.get()))
    return;
  for (const std::string_view name : procKnobs) {
    const Path path = mount.at / name;
    if (const Descriptor knobs = openExactly(root_.get(), path); opened(knobs, path))
      mountOn(copyOf(knobs.get(), MOUNT_ATTR_RDONLY, path), knobs.get(), path);
  }
}

void RootBuilder::makePoint(const Path& path, bool folder, mode_t mode) const {
  check(folder ? mkdirat(root_.get(), beneathRoot(path), mode)
               : mknodat(root_.get(), beneathRoot(path), S_IFREG | mode, 0),
        "make a place for", path.text());
}

void RootBuilder::attach(const Descriptor& tree, const Path& path, bool ownPoint) const {
  if (ownPoint) {
    check(move_mount(tree.get(), "", root_.get(), beneathRoot(path), MOVE_MOUNT_F_EMPTY_PATH),
          "mount", path.text());
  } else if (const Descriptor point = openExactly(root_.get(), path); opened(point, path)) {
    mountOn(tree, point.get(), path);
  }
}

Descriptor RootBuilder::blank(bool folder) const {
  const Descriptor file = openAt(fresh_.blanks().get(), folder ? "folder" : "file", O_PATH);
  return copyOf(check(file.get(), "open a mask"), MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOEXEC, Path());
}

} // namespace ral
