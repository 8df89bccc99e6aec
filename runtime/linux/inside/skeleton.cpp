#include "runtime/linux/inside/skeleton.h"

#include "ir/base/error.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/mounts.h"

#include <cerrno>
#include <span>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Mount::Kind;

/// One empty file under many names is cheaper than many, and a mount covers only a name.
constexpr const char* emptyFile = ".ralrun-mount-point";

void lay(const Mount& mount) {
  const char* name = beneathRoot(mount.at);
  const auto made = [&](int result) { check(result, "make a place for", mount.at.text()); };
  if (mount.kind == Kind::Link) {
    made(symlink(mount.text.c_str(), name));
    return;
  }
  made(mount.folder ? mkdir(name, 0755) : link(emptyFile, name));
  if (mount.kind != Kind::Bind)
    return;

  const char* source = mount.text.empty() ? mount.at.c_str() : mount.text.c_str();
  if (::mount(source, name, nullptr, MS_BIND | MS_REC, nullptr) != 0 && errno != ENOENT)
    failSystem("bind", mount.at.text());
}

} // namespace

std::vector<const Mount*> laySkeleton(const Descriptor& root, const Layout& layout) {
  mountOnRoot(root);
  check(fchdir(root.get()), "enter the new root");
  check(mknod(emptyFile, S_IFREG | 0644, 0), "make a mount point");
  std::vector<const Mount*> rest;
  const Path* covered = nullptr;
  for (const Mount& mount : std::span(layout.mounts).subspan(1)) {
    const bool onRoot = !covered || !covered->contains(mount.at);
    const bool plain =
        mount.kind == Kind::Folder || mount.kind == Kind::DeviceTree || mount.kind == Kind::Link;
    if (onRoot && !plain)
      covered = &mount.at;
    if (onRoot && (plain || (mount.kind == Kind::Bind && mount.floor && !mount.noExec)))
      lay(mount);
    else
      rest.push_back(&mount);
  }
  check(unlink(emptyFile), "remove a mount point");
  restrictMounts(root.get(), MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID, Path());
  setReadOnly(root.get(), "", false, Path());
  return rest;
}

} // namespace ral
